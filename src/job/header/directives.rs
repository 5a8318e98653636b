//! Finds the lines that each scheduler takes for directives, and splits them into words.

use super::Scheduler;
use crate::job::error::BadDirective;

/// A script that has no directives may still use one scheduler's variables.
const VARIABLE_PREFIXES: [(&str, Scheduler); 4] = [
    ("SLURM_", Scheduler::Slurm),
    ("PBS_", Scheduler::Pbs),
    ("LSB_", Scheduler::Lsf),
    ("SGE_", Scheduler::GridEngine),
];

/// One word of a directive, without its quotes.
pub struct Word {
    pub text: String,
    pub line: u32,
}

/// The directives of one script.
#[derive(Default)]
pub struct Directives {
    /// The words of each directive that counts.
    lines: Vec<(Scheduler, Vec<Word>)>,
    /// The scheduler of the first directive that follows a command, and so does not count.
    late: Option<Scheduler>,
    pub mistakes: Vec<(u32, BadDirective)>,
}

impl Directives {
    pub fn of(text: &str) -> Self {
        let mut directives = Directives::default();
        let mut is_past_a_command = false;
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            let Some((scheduler, rest)) = split_prefix(line) else {
                if !is_past_a_command && line.trim_start().starts_with("#SBATCH ") {
                    directives.mistakes.push((number, BadDirective::Indented));
                }
                // PBS passes over a first line that starts with a colon.
                let is_passed_over = number == 1 && line.starts_with(':');
                is_past_a_command |= is_command(line) && !is_passed_over;
                continue;
            };
            // Only Grid Engine reads the whole script.
            if is_past_a_command && scheduler != Scheduler::GridEngine {
                directives.add_late(scheduler, number);
                continue;
            }
            let mut rest = rest.to_owned();
            while scheduler == Scheduler::Pbs && rest.ends_with('\\') {
                rest.pop();
                let (next, _) = lines.next().unwrap_or_default();
                continue_with(&mut rest, next);
            }
            directives.add(scheduler, &rest, number);
        }
        directives
    }

    /// The scheduler of the first directive that counts.
    pub fn scheduler(&self) -> Option<Scheduler> {
        self.lines.first().map(|(scheduler, _)| *scheduler)
    }

    /// The scheduler that the script's author had in mind, as far as anything shows it.
    pub fn meant_for(&self, text: &str) -> Option<Scheduler> {
        let by_variable = || {
            let mut prefixes = VARIABLE_PREFIXES.into_iter();
            let (_, scheduler) = prefixes.find(|(prefix, _)| text.contains(prefix))?;
            Some(scheduler)
        };
        self.scheduler().or(self.late).or_else(by_variable)
    }

    /// All the words for one scheduler, which reads them as a single command line.
    pub fn words(&self, scheduler: Scheduler) -> Vec<&Word> {
        let own = self.lines.iter().filter(|(owner, _)| *owner == scheduler);
        own.flat_map(|(_, words)| words).collect()
    }

    fn add_late(&mut self, scheduler: Scheduler, line: u32) {
        if self.late.is_none() {
            self.late = Some(scheduler);
            self.mistakes.push((line, BadDirective::Late));
        }
    }

    fn add(&mut self, scheduler: Scheduler, text: &str, line: u32) {
        let (words, open_quote) = split_words(text);
        if open_quote.is_some() && scheduler == Scheduler::Slurm {
            self.mistakes.push((line, BadDirective::OpenQuote));
        }
        let words = words.into_iter().map(|text| Word { text, line });
        self.lines.push((scheduler, words.collect()));
    }
}

/// The scheduler for which a line is a directive, and what follows its prefix.
fn split_prefix(line: &str) -> Option<(Scheduler, &str)> {
    // `sbatch` needs no blank after its prefix, and only PBS allows one before.
    if let Some(rest) = line.strip_prefix("#SBATCH") {
        return Some((Scheduler::Slurm, rest));
    }
    if let Some(rest) = line.strip_prefix("#BSUB") {
        return Some((Scheduler::Lsf, rest));
    }
    if let Some(rest) = line.strip_prefix("#$") {
        // Without an option it is more likely a command such as `$PROGRAM`, commented out.
        let has_option = rest.trim_start().starts_with('-');
        return has_option.then_some((Scheduler::GridEngine, rest));
    }
    let rest = line.trim_start().strip_prefix("#PBS")?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((Scheduler::Pbs, rest))
}

/// Adds the line after a backslash to a PBS directive. It may repeat the prefix.
fn continue_with(directive: &mut String, line: &str) {
    let line = line.trim_start();
    let rest = line.strip_prefix("#PBS").unwrap_or(line).trim_start();
    if rest.starts_with('-') {
        directive.push(' ');
    }
    directive.push_str(rest);
}

fn is_command(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && !line.starts_with('#')
}

/// Splits a directive as `sbatch` does, and also gives the quote that is left open, if one is.
///
/// A `#` starts a comment even within a word. A backslash protects a quote or a `#`, but no blank.
fn split_words(text: &str) -> (Vec<String>, Option<char>) {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => word.extend(characters.next_if(|next| !next.is_ascii_whitespace())),
            (_, Some(open)) if character == open => quote = None,
            ('"' | '\'', None) => quote = Some(character),
            ('#', None) => break,
            (' ' | '\t', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    (words, quote)
}
