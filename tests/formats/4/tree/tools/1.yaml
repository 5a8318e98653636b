env: {set: {TOOLS: /usr/bin}}
