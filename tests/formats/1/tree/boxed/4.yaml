container: {image: /srv/tree/image.sif, commands: [boxed], gpu: none, bind: [/srv], env: {A: b}}
