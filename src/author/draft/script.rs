//! Writes a draft of `new` as a Lua or Tcl modulefile, for the older tools to read too.

use super::Draft;
use crate::name::ModuleId;
use crate::syntax::Language;

/// The commands that a draft needs, each by its names in Lua and in Tcl.
type Verb = (&'static str, &'static str);
const WHATIS: Verb = ("whatis", "module-whatis");
const FAMILY: Verb = ("family", "family");
const DEPEND: Verb = ("depends_on", "depends-on");
const CONFLICT: Verb = ("conflict", "conflict");
const EXTENSIONS: Verb = ("extensions", "extensions");
const UNSET: Verb = ("unsetenv", "unsetenv");
const SET: Verb = ("setenv", "setenv");
const REMOVE: Verb = ("remove_path", "remove-path");
const PREPEND: Verb = ("prepend_path", "prepend-path");
const APPEND: Verb = ("append_path", "append-path");
const ALIAS: Verb = ("set_alias", "set-alias");

impl Draft {
    /// The text of the module `id` in a language, with its steps in the order that YAML has.
    pub fn to_script(&self, id: &ModuleId, language: Language) -> String {
        let mut script = Script::new(language);
        script.call(WHATIS, &[&format!("Description: {}", self.description)]);
        if language == Language::Tcl {
            // Environment Modules would otherwise load two versions together.
            script.call(CONFLICT, &[id.name()]);
        }
        let relations = [
            (EXTENSIONS, &self.provides),
            (FAMILY, &self.family),
            (DEPEND, &self.depends),
            (CONFLICT, &self.conflicts),
            (UNSET, &self.env.unset),
        ];
        for (verb, names) in relations {
            for name in names {
                script.call(verb, &[name]);
            }
        }
        self.write_values(&mut script);
        script.text
    }

    fn write_values(&self, script: &mut Script) {
        let env = &self.env;
        for (name, value) in env.set.iter() {
            script.call(SET, &[name, &value.0.concat()]);
        }
        let lists = [
            (REMOVE, &env.remove),
            (PREPEND, &env.prepend),
            (APPEND, &env.append),
        ];
        for (verb, section) in lists {
            for (name, entries) in section.iter() {
                let separator = env.separators.iter().find(|(other, _)| *other == name);
                let separator = separator.map(|(_, separator)| separator.as_str());
                let mut entries: Vec<_> = entries.0.iter().collect();
                if verb == PREPEND {
                    // Each goes to the front, so the first must come last.
                    entries.reverse();
                }
                for entry in entries {
                    script.edit_list(verb, name, entry, separator);
                }
            }
        }
        for (name, value) in self.aliases.iter() {
            script.call(ALIAS, &[name, value]);
        }
    }
}

/// The lines that have been written so far.
struct Script {
    language: Language,
    text: String,
}

impl Script {
    fn new(language: Language) -> Self {
        let text = match language {
            Language::Lua => String::new(),
            Language::Tcl => "#%Module\n".to_owned(),
        };
        Script { language, text }
    }

    fn call(&mut self, (lua, tcl): Verb, arguments: &[&str]) {
        let words = |quote: fn(&str) -> String| -> Vec<_> {
            arguments.iter().map(|word| quote(word)).collect()
        };
        self.text += &match self.language {
            Language::Lua => format!("{lua}({})\n", words(lua_string).join(", ")),
            Language::Tcl => format!("{tcl} {}\n", words(tcl_word).join(" ")),
        };
    }

    fn edit_list(&mut self, verb: Verb, name: &str, entry: &str, separator: Option<&str>) {
        match (separator, self.language) {
            (None, _) => self.call(verb, &[name, entry]),
            (Some(separator), Language::Lua) => self.call(verb, &[name, entry, separator]),
            (Some(separator), Language::Tcl) => self.call(verb, &["-d", separator, name, entry]),
        }
    }
}

fn lua_string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn tcl_word(text: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "/._-+:,=@".contains(letter);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let escape = |letter: char| match letter {
        '"' | '\\' | '$' | '[' | ']' | '{' | '}' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
