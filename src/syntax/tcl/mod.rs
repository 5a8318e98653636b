//! Walks a Tcl script: into bodies, expressions, quoted words and command substitutions.

mod arguments;
mod idioms;
mod mentions;
mod names;
mod parse;
mod scanner;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;

use super::{Analysis, CATCH, Concern, DEPTH_LIMIT, Role, SyntaxFault};
use crate::modulefile::Effect;
use arguments::Code;
use idioms::SimpleIf;
use tree::{Command, Expression, Part, Word};

/// Analyses the source of a Tcl script.
pub fn analyse(source: &[u8]) -> Analysis {
    let mut walker = Walker::default();
    let (commands, outcome) = parse::script(source, Some(0));
    for command in &commands {
        if idioms::is_package_command(command) {
            let span = command.span.clone();
            walker.analysis.package_commands.extend(span);
        } else {
            walker.command(command);
        }
    }
    if let Err(bad) = outcome {
        walker.note_syntax_fault(bad.offset);
    }
    walker.finish(source)
}

#[derive(Default)]
struct Walker {
    analysis: Analysis,
    /// For each procedure that the script defines, the bodies that have not been walked yet.
    procedures: BTreeMap<String, Vec<Word>>,
    /// The commands that it calls, and that are not built in.
    called: BTreeSet<String>,
    /// How many `catch` and `try` commands enclose the command that is being walked.
    catch_depth: usize,
    /// The offset of the first code that was found not to parse.
    first_fault: Option<usize>,
    depth: usize,
}

impl Walker {
    /// Walks the procedures. One that nothing calls, such as `ModulesHelp`, cannot change a shell,
    /// so only its mentions count.
    fn finish(mut self, source: &[u8]) -> Analysis {
        while let Some(body) = self.next_called_body() {
            self.script("proc", &body);
        }
        let mut verdict = self.analysis.clone();
        verdict.syntax_fault = self.first_fault.map(|offset| SyntaxFault {
            line: source
                .iter()
                .take(offset)
                .filter(|&&byte| byte == b'\n')
                .count()
                + 1,
            reason: None,
        });
        for name in &self.called {
            if !self.procedures.contains_key(name) {
                verdict.concerns.push(Concern::UnknownName(name.clone()));
            }
        }
        for body in std::mem::take(&mut self.procedures).values().flatten() {
            self.script("proc", body);
        }
        verdict.mentions = self.analysis.mentions;
        verdict
    }

    fn note_syntax_fault(&mut self, offset: Option<usize>) {
        self.analysis.concerns.push(Concern::Syntax);
        self.first_fault = self.first_fault.or(offset);
    }

    fn next_called_body(&mut self) -> Option<Word> {
        let mut names = self.called.iter();
        names.find_map(|name| self.procedures.get_mut(name)?.pop())
    }

    fn command(&mut self, command: &Command) {
        if self.depth == DEPTH_LIMIT {
            self.analysis.concerns.push(Concern::Syntax);
            return;
        }
        self.depth += 1;
        match SimpleIf::of(command).and_then(|simple| simple.as_directory_test()) {
            Some((test, directory)) => {
                self.word(&directory);
                self.analysis.directory_tests.push(test);
            }
            None => self.ordinary_command(command),
        }
        self.depth -= 1;
    }

    fn ordinary_command(&mut self, command: &Command) {
        if command.name() == Some("if") {
            // Every argument is code, and the conditions decide whether it counts as logic.
            return self.evaluated_arguments("if", command);
        }
        for word in &command.words {
            self.word(word);
        }
        let Some(name) = command.name() else {
            return self.analysis.note_effect(Effect::IncludesCode, "eval");
        };
        match names::role_of_command(name, command) {
            Some(Role::Plain) => {}
            Some(Role::Logic) => self.analysis.has_logic = true,
            Some(Role::Has(effect)) => self.analysis.note_effect(effect, name),
            None => {
                self.analysis.has_logic = true;
                self.called.insert(name.to_owned());
            }
        }
        if self.catch_depth > 0 && names::may_be_refused(name) {
            self.analysis.note_effect(Effect::AvailableModules, CATCH);
        }
        match (name, command.arguments()) {
            ("catch" | "try", _) => {
                self.catch_depth += 1;
                self.evaluated_arguments(name, command);
                self.catch_depth -= 1;
            }
            ("proc", _) => self.define_procedure(command),
            ("is-loaded", _) => self.analysis.tests_loaded_modules = true,
            ("set", [variable, _]) => self.analysis.has_logic |= variable.literal().is_none(),
            ("set" | "append" | "lappend" | "incr" | "lset", [variable, ..])
            | ("array", [_, variable, ..]) => self.variable_argument(name, variable),
            _ => self.evaluated_arguments(name, command),
        }
        mentions::note(&mut self.analysis.mentions, name, command);
    }

    fn define_procedure(&mut self, command: &Command) {
        let name = command
            .argument(0)
            .map(|name| name.trim_start_matches("::"));
        // A new meaning for a built-in command would make the lists in `names` untrue.
        let own_name = name.filter(|name| names::role_of_name(name).is_none());
        match (own_name, command.arguments()) {
            (Some(name), [_, _, body]) => {
                let bodies = self.procedures.entry(name.to_owned()).or_default();
                bodies.push(body.clone());
            }
            _ => self.analysis.note_effect(Effect::IncludesCode, "proc"),
        }
    }

    fn evaluated_arguments(&mut self, name: &str, command: &Command) {
        let Ok(arguments) = arguments::code_in(name, command) else {
            return self.note_syntax_fault(command.span.as_ref().map(|span| span.start));
        };
        for code in arguments {
            match code {
                Code::Script(body) => self.script(name, &body),
                Code::Condition(condition) => self.condition(command, &condition),
                Code::Expression(word) => {
                    let expression = self.parse_expression(&word);
                    self.expression(&expression);
                }
            }
        }
    }

    /// Walks a word that the command `runner` evaluates as a script.
    fn script(&mut self, runner: &str, body: &Word) {
        if body.literal().is_none() {
            self.analysis.note_effect(Effect::IncludesCode, runner);
        }
        let (commands, outcome) = parse::script(&body.outline("${_}"), body.origin());
        for command in &commands {
            self.command(command);
        }
        if let Err(bad) = outcome {
            self.note_syntax_fault(bad.offset);
        }
    }

    fn condition(&mut self, command: &Command, condition: &Word) {
        let mut expression = self.parse_expression(condition);
        expression.operands.extend(condition.parts.iter().cloned());
        let Some(questions) = idioms::questions_of_state(&expression) else {
            self.analysis.has_logic = true;
            return self.expression(&expression);
        };
        let only_loads = match (&questions[..], SimpleIf::of(command)) {
            ([question], Some(simple)) => simple.only_loads(question),
            _ => false,
        };
        self.analysis.tests_loaded_modules |= !questions.is_empty() && !only_loads;
        for word in questions.iter().flat_map(|question| question.arguments()) {
            self.word(word);
        }
    }

    /// Tcl reads what it substitutes into an unbraced expression as more of the expression, as in
    /// `expr $major + 1`. That counts as logic, so a script that reads no variable has only one
    /// way to run, and the record of that run shows all that it does.
    fn parse_expression(&mut self, word: &Word) -> Expression {
        parse::expression(&word.outline("0"), word.origin()).unwrap_or_else(|_| {
            self.note_syntax_fault(word.origin());
            Expression::default()
        })
    }

    fn expression(&mut self, expression: &Expression) {
        let is_random = |name: &[u8]| name == b"rand" || name == b"srand";
        if expression.functions.iter().any(|name| is_random(name)) {
            self.analysis.note_effect(Effect::Randomness, "rand");
        }
        self.parts(&expression.operands);
    }

    fn word(&mut self, word: &Word) {
        self.analysis.has_logic |= word.is_expanded;
        self.parts(&word.parts);
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Script(commands) => {
                    for command in commands {
                        self.command(command);
                    }
                }
                Part::Variable { name, index } => {
                    let index = index.as_deref().unwrap_or_default();
                    self.analysis.has_logic |= !matches!(index, [] | [Part::Text(_)]);
                    self.read_variable(name);
                    self.parts(index);
                }
            }
        }
    }

    /// Notes that `command` reads the variable that `word` names.
    fn variable_argument(&mut self, command: &str, word: &Word) {
        self.analysis.has_logic |= word.literal().is_none();
        match (word.literal(), word.parts.first()) {
            (Some(name), _) => self.read_variable(name),
            (None, Some(Part::Text(start))) if start.contains(&b'(') => self.read_variable(start),
            (None, _) => self.analysis.note_effect(Effect::IncludesCode, command),
        }
    }

    fn read_variable(&mut self, name: &[u8]) {
        let array = name.split_str("(").next().unwrap_or(name).to_str_lossy();
        let global = array.trim_start_matches("::");
        if let Some(effect) = names::effect_of_variable(global) {
            self.analysis.note_effect(effect, global);
        }
    }
}
