//! Finds the variables that a set-up script expects its caller to have set.
//!
//! Every script is parsed as bash. The parser goes on past what it does not know, and csh and fish
//! write comments, quotes, `$NAME` and simple commands as bash does.

use std::collections::BTreeSet;

use tree_sitter::{Node, Parser};

/// The variables that the script reads and does not set, and that a bare shell lacks.
pub fn expected_variables(script: &str) -> BTreeSet<&str> {
    let mut parser = Parser::new();
    let language = parser.set_language(&tree_sitter_bash::LANGUAGE.into());
    let Some(tree) = language.ok().and_then(|()| parser.parse(script, None)) else {
        return BTreeSet::new();
    };
    let mut read = BTreeSet::new();
    let mut set = BTreeSet::new();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let children: Vec<Node> = node.named_children(&mut node.walk()).collect();
        match node.kind() {
            "variable_name" if is_assigned(node) => {
                set.insert(text(node, script));
            }
            "variable_name" => {
                read.insert(text(node, script));
            }
            "command" => {
                let words: Vec<&str> = children.iter().map(|word| text(*word, script)).collect();
                set.extend(set_by_command(&words));
            }
            _ => {}
        }
        pending.extend(children);
    }
    read.retain(|name| name.starts_with(char::is_uppercase));
    read.retain(|name| !set.contains(name) && !is_always_supplied(name));
    read
}

fn text<'a>(node: Node, script: &'a str) -> &'a str {
    script.get(node.byte_range()).unwrap_or_default()
}

/// Whether a variable's name stands where the variable is set, exported or unset, and not read.
fn is_assigned(name: Node) -> bool {
    let parent = name.parent().map(|parent| parent.kind());
    matches!(
        parent,
        Some("variable_assignment" | "for_statement" | "declaration_command" | "unset_command")
    )
}

/// The variable that a command such as `setenv NAME value` or `set -gx NAME value` sets.
fn set_by_command<'a>(words: &[&'a str]) -> Option<&'a str> {
    let (&command, arguments) = words.split_first()?;
    if !matches!(command, "setenv" | "set" | "foreach" | "read") {
        return None;
    }
    let operand = arguments.iter().find(|word| !word.starts_with('-'))?;
    operand.split('=').next()
}

/// A list that is missing is as good as an empty one, and the shell is given the others.
fn is_always_supplied(name: &str) -> bool {
    name.ends_with("PATH") || ["HOME", "USER", "PWD", "PS1", "BASH_SOURCE"].contains(&name)
}

#[test]
fn only_code_reads_or_sets_a_variable() {
    let scripts = [
        "# WANTED=1 $NOISE\necho '$QUOTED' \"WANTED=\"\nexport OWN=${WANTED:-a}/b; echo $OWN",
        "# $NOISE\nif ($?WANTED) then\n  setenv\tOWN $WANTED/b\n  echo $OWN\nendif\n",
        "# $NOISE\nif true\n  set -gx OWN $WANTED/b\nend\necho $OWN\n",
    ];
    for script in scripts {
        assert_eq!(expected_variables(script), ["WANTED"].into(), "{script}");
    }
}
