//! Reads `if` and its conditions, by this grammar:
//!
//! ```text
//! any        = all [ "||" any ]
//! all        = comparison [ "&&" all ]
//! comparison = operand [ ( "==" | "!=" | "eq" | "ne" ) operand ]
//! operand    = "!" operand | "(" any ")" | [command] | $variable | "text" | {text} | integer
//! ```

use super::Reader;
use super::builtins::{self, Builtin, COMPARISONS, NOT, TRUTH};
use super::term::Term;
use super::variables::name_length;

impl<'a> Reader<'a> {
    /// Reads what follows `if`.
    pub(super) fn conditional(&mut self) -> Option<Term<'a>> {
        if self.source.rest.starts_with(b"{") {
            return self.braced_conditional();
        }
        // Tcl reads the answer in `if [is-loaded a]` as an expression, so it has to be 0 or 1.
        let is_negated = self.source.skip("!");
        self.source.rest.strip_prefix(b"[")?;
        let mut test = Some(self.word()?).filter(gives_yes_or_no)?;
        if is_negated {
            test = self.negation(test)?;
        }
        self.nested(|reader| {
            reader.place.keeps_line = true;
            reader.branches(test)
        })
    }

    fn braced_conditional(&mut self) -> Option<Term<'a>> {
        let condition = self.braced_word()?;
        let value = self.within(condition, Self::any)?;
        let test = self.apply(&TRUTH, vec![value])?;
        self.branches(test)
    }

    fn branches(&mut self, test: Term<'a>) -> Option<Term<'a>> {
        if self.source.skip("then") {
            self.end_word()?;
        }
        let yes = self.branch(test.constant() != Some(b"0"))?;
        if self.is_at_command_end() {
            return Some(Term::choice(test, yes, Term::empty()));
        }
        let no = if self.source.skip("elseif") {
            self.end_word()?;
            self.nested(Self::braced_conditional)?
        } else {
            self.source.skip("else").then_some(())?;
            self.end_word()?;
            self.branch(test.constant() != Some(b"1"))?
        };
        Some(Term::choice(test, yes, no))
    }

    /// A branch that cannot run need not be plain.
    fn branch(&mut self, can_run: bool) -> Option<Term<'a>> {
        let body = self.braced_word()?;
        if can_run {
            self.block(body)
        } else {
            Some(Term::empty())
        }
    }

    fn any(&mut self) -> Option<Term<'a>> {
        let first = self.all()?;
        if !self.source.skip("||") {
            return Some(first);
        }
        let others = self.nested(Self::any)?;
        let test = self.apply(&TRUTH, vec![first])?;
        let no = self.apply(&TRUTH, vec![others])?;
        Some(Term::choice(test, Term::text(b"1"), no))
    }

    fn all(&mut self) -> Option<Term<'a>> {
        let first = self.comparison()?;
        if !self.source.skip("&&") {
            return Some(first);
        }
        let others = self.nested(Self::all)?;
        let test = self.apply(&TRUTH, vec![first])?;
        let yes = self.apply(&TRUTH, vec![others])?;
        Some(Term::choice(test, yes, Term::text(b"0")))
    }

    fn comparison(&mut self) -> Option<Term<'a>> {
        let left = self.operand()?;
        for (sign, comparison) in &COMPARISONS {
            if self.source.skip(sign) {
                let right = self.operand()?;
                return self.apply(comparison, vec![left, right]);
            }
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Term<'a>> {
        self.source.skip_white_space();
        let operand = match self.source.rest.first()? {
            b'[' | b'$' => self.substitution()?,
            b'"' => self.quoted()?,
            b'{' => self.braced_text()?,
            b'!' => {
                self.source.take(1);
                let negated = self.nested(Self::operand)?;
                self.negation(negated)?
            }
            b'(' => {
                self.source.take(1);
                let inner = self.nested(Self::any)?;
                self.source.skip(")").then_some(inner)?
            }
            _ => {
                let digits = self.source.take(name_length(self.source.rest));
                builtins::integer(digits).map(|_| Term::text(digits))?
            }
        };
        self.source.skip_white_space();
        Some(operand)
    }

    fn negation(&self, value: Term<'a>) -> Option<Term<'a>> {
        let test = self.apply(&TRUTH, vec![value])?;
        self.apply(&NOT, vec![test])
    }

    fn apply(&self, operator: &'static Builtin, operands: Vec<Term<'a>>) -> Option<Term<'a>> {
        operator.applied_to(self.arguments(operands))
    }
}

fn gives_yes_or_no(term: &Term) -> bool {
    match term {
        Term::HasEnv(_) | Term::Command("is-loaded" | "is-avail", _) => true,
        Term::Builtin(builtin, _) => builtin.tests_a_file,
        Term::Command("module-info", arguments) => match &arguments.words[..] {
            [subject, guess] => {
                let is_a_guess = guess.constant().is_some_and(super::variables::is_name);
                subject.constant() == Some(b"mode") && is_a_guess
            }
            _ => false,
        },
        _ => false,
    }
}
