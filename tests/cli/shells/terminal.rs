//! What an interactive shell shows on a terminal.

use super::shells;
use crate::support::{Site, program};

#[test]
fn an_interactive_shell_gets_listings_on_stdout_in_columns_and_colour() {
    let Some(python) = program("python3") else {
        return;
    };
    for shell in shells() {
        let site = Site::new(&[("a/1.yaml", ""), ("a/2.yaml", "")]);
        // Without these, zsh and fish spend their first start on setting themselves up.
        site.write("home/.zshrc", "");
        site.write("home/.local/share/fish/generated_completions/none", "");
        let typed = shell.with_init(&["ml a/1", "module avail", "module -t list | cat > piped"]);
        site.write("home/typed", typed);
        let line = match shell.name {
            "sh" => ". ./typed; exit",
            _ => "source ./typed; exit",
        };
        let screen_with = |no_color: &str| {
            let mut command = site.script(&python, include_str!("type_into.py"));
            command.arg(&shell.path).arg(line).env("NO_COLOR", no_color);
            site.text(command.output().unwrap())
        };

        let name = shell.name;
        let plain = screen_with("1");
        assert!(plain.contains("  a/1 (L)  a/2 (D)"), "{name}: {plain}");
        let coloured = screen_with("");
        assert!(
            coloured.contains("\x1b[32ma/1\x1b[0m ("),
            "{name}: {coloured}"
        );
        let piped = std::fs::read_to_string(site.path("home/piped")).unwrap();
        assert_eq!(piped, "a/1\n", "{name}");
    }
}
