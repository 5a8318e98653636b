//! Lays out the Markdown in a module's help for a terminal: headings, lists, emphasis and links.

use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use regex_lite::Regex;

use super::page::{HEADING, STRONG};

const CODE: Style = AnsiColor::Cyan.on_default();
const EMPHASIS: Style = Style::new().italic();
const FENCE: &str = "```";

/// A shorter text is never taken for Markdown.
const SHORTEST_TEXT: usize = 30;

static TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(#+)\s+(\S.*)$"));
static UNDERLINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(={3,}|-{3,})\s*$"));
static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\s{0,3})([-*+]|\d+\.)\s+(\S.*)$"));

/// What can stand inside a line. Emphasis must not touch a word, so that `a_b_c` stays as it is.
static SPAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"`(?<code>[^`]+)`",
        r"|(?<image>!)?\[(?<label>[^\]]*)\]\((?<target>[^)\s]+)\)",
        r"|\B\*\*(?<strong>\w[^*]*)\*\*\B",
        r"|\B\*(?<starred>\w[^*]*\w)\*\B",
        r"|\b_(?<underscored>[^_\s][^_]*[^_\s])_\b",
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed, and right")
}

/// Whether a text has a sure sign of Markdown, or two weaker ones.
pub fn looks_like_it(text: &str) -> bool {
    if text.len() < SHORTEST_TEXT {
        return false;
    }
    let lines = || text.lines();
    let spans: Vec<_> = lines().flat_map(|line| SPAN.captures_iter(line)).collect();
    let count = |kind| {
        spans
            .iter()
            .filter(|span| span.name(kind).is_some())
            .count()
    };

    let has_heading = lines().any(|line| TITLE.is_match(line))
        || lines().skip(1).any(|line| UNDERLINE.is_match(line));
    let has_code = count("code") > 1 || lines().any(is_fence);
    let weaker_signs = [
        count("target") > 0,
        lines().filter(|line| ITEM.is_match(line)).count() > 1,
        count("strong") + count("starred") + count("underscored") > 0,
    ];
    has_heading || has_code || weaker_signs.iter().filter(|is_met| **is_met).count() > 1
}

/// The text with colour codes in place of its marks.
pub fn for_terminal(text: &str) -> String {
    let mut shown = Vec::new();
    let mut is_in_code = false;
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let may_be_title = !is_in_code && !line.trim().is_empty();
        if is_fence(line) {
            is_in_code = !is_in_code;
        } else if is_in_code {
            shown.push(format!("  {}", styled(CODE, line)));
        } else if let Some(rule) = lines.next_if(|next| may_be_title && UNDERLINE.is_match(next)) {
            let level = if rule.contains('=') { 1 } else { 2 };
            shown.push(heading(level, line));
        } else {
            shown.push(ordinary_line(line));
        }
    }
    shown.join("\n")
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with(FENCE)
}

/// The top level is in capitals, so that it stands out where there is no colour.
fn heading(level: usize, title: &str) -> String {
    match level {
        1 => styled(HEADING, &title.to_uppercase()),
        _ => styled(STRONG, title),
    }
}

fn ordinary_line(line: &str) -> String {
    if let Some(title) = TITLE.captures(line) {
        return heading(title[1].len(), &title[2]);
    }
    match ITEM.captures(line) {
        Some(item) if !item[2].ends_with('.') => format!("{}• {}", &item[1], spans(&item[3])),
        _ => spans(line),
    }
}

fn spans(line: &str) -> String {
    let replaced = SPAN.replace_all(line, |span: &regex_lite::Captures| {
        let part = |name| span.name(name).map(|found| found.as_str());
        if let (Some(label), Some(target)) = (part("label"), part("target")) {
            return match part("image") {
                Some(_) => format!("[Image: {label}] ({target})"),
                None => format!("{label} ({target})"),
            };
        }
        match (part("code"), part("strong")) {
            (Some(code), _) => styled(CODE, code),
            (_, Some(strong)) => styled(STRONG, strong),
            _ => styled(
                EMPHASIS,
                part("starred").or(part("underscored")).unwrap_or(""),
            ),
        }
    });
    replaced.into_owned()
}

fn styled(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}
