//! Writes the lines of a Lua or Tcl modulefile, as `sh_to_modulefile` prints them.

use crate::env::Kind;

/// The language of the modulefile.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    #[value(alias = "lmod")]
    Lua,
    Tcl,
}

/// What one line does to the name that it is given.
#[derive(Clone, Copy)]
pub enum Call {
    Setenv,
    Prepend,
    Append,
    Alias,
    Function,
    ExportFunction,
    BashCompletion,
}

impl Call {
    /// The call that defines something other than a variable, if there is one.
    pub fn for_definition(kind: Kind) -> Option<Call> {
        match kind {
            Kind::Alias => Some(Call::Alias),
            Kind::Function => Some(Call::Function),
            Kind::FunctionExport => Some(Call::ExportFunction),
            Kind::BashCompletion => Some(Call::BashCompletion),
            _ => None,
        }
    }
}

impl Language {
    /// What the file starts with.
    pub fn header(self) -> &'static [u8] {
        match self {
            Language::Lua => b"",
            Language::Tcl => b"#%Module\n",
        }
    }

    /// One line, with its newline. `name` needs no quoting.
    pub fn line(self, call: Call, name: &str, value: &[u8]) -> Vec<u8> {
        // A function's body keeps the lines that it had between its braces.
        let body = [b" \n", value, b"\n"].concat();
        let value = match call {
            Call::Function => &body,
            _ => value,
        };
        match self {
            Language::Lua => lua_line(call, name, value),
            Language::Tcl => tcl_line(call, name, value),
        }
    }
}

fn lua_line(call: Call, name: &str, value: &[u8]) -> Vec<u8> {
    let (start, end) = match call {
        Call::Setenv => ("setenv(", ")\n"),
        Call::Prepend => ("prepend_path(", ")\n"),
        Call::Append => ("append_path(", ")\n"),
        Call::Alias => ("set_alias(", ")\n"),
        Call::Function => ("set_shell_function(", ",\"\")\n"),
        Call::BashCompletion => ("complete(\"bash\",", ")\n"),
        Call::ExportFunction => return format!("export_shell_function(\"{name}\")\n").into(),
    };
    let start = format!("{start}\"{name}\",");
    [start.as_bytes(), &lua_string(value), end.as_bytes()].concat()
}

fn tcl_line(call: Call, name: &str, value: &[u8]) -> Vec<u8> {
    let command = match call {
        Call::Setenv => "setenv",
        Call::Prepend => "prepend-path",
        Call::Append => "append-path",
        Call::Alias => "set-alias",
        Call::Function => "set-function",
        Call::BashCompletion => "complete bash",
        // Tcl has no command for this.
        Call::ExportFunction => return Vec::new(),
    };
    let start = format!("{command} {name} ");
    [start.as_bytes(), &tcl_word(value), b"\n"].concat()
}

/// A Lua string that stands for exactly these bytes.
pub fn lua_string(value: &[u8]) -> Vec<u8> {
    let mut text = vec![b'"'];
    for &byte in value {
        match byte {
            b'"' | b'\\' | b'\n' => text.extend([b'\\', byte]),
            _ if byte.is_ascii_control() => text.extend(format!("\\{byte:03}").bytes()),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
    text
}

/// The value in braces, unless Tcl would then read it as anything else.
fn tcl_word(value: &[u8]) -> Vec<u8> {
    if fits_in_braces(value) {
        return [b"{", value, b"}"].concat();
    }
    let mut text = vec![b'"'];
    for &byte in value {
        match byte {
            b'"' | b'\\' | b'$' | b'[' | b']' | b'{' | b'}' => text.extend([b'\\', byte]),
            _ if byte.is_ascii_control() => text.extend(format!("\\{byte:03o}").bytes()),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
    text
}

fn fits_in_braces(value: &[u8]) -> bool {
    let mut depth = 0;
    for byte in value {
        match byte {
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'}' | b'\\' | b'\r' => return false,
            _ => {}
        }
    }
    depth == 0
}
