//! Lmod's canonical form of a version: a string that sorts as Lmod sorts the version.
//!
//! Each number is padded to nine digits, and each word gets a `*` in front, so that words sort
//! below numbers. The form ends in the word `zfinal`, which puts 2.0 above 2.0rc1.

/// The part that the number 0 becomes.
const ZERO: &str = "000000000.";
const NUMBER_WIDTH: usize = 9;

/// The part that `-`, `p` and `-p` become. It sorts just above the end of a version.
const PATCH: &str = "*zfinal-.";

/// The canonical form of a version. Modulefiles see it through `convertToCanonical`.
pub fn canonical(version: &str) -> String {
    let version = version.to_ascii_lowercase();
    let mut form = String::new();
    if version.starts_with('.') {
        form.push_str(ZERO);
    }

    let mut rest = version.as_str();
    while let Some((token, after)) = next_token(rest) {
        push_token(&mut form, token);
        rest = after;
    }

    drop_trailing(&mut form, ZERO);
    drop_trailing(&mut form, PATCH);
    form.push_str("*zfinal");
    if form.contains('/') {
        form = form.replace("./.", "/");
    }
    form
}

/// Splits a number, a word, `-p` or any other single character from the front of the text.
fn next_token(text: &str) -> Option<(&str, &str)> {
    let run_of = |class: fn(&u8) -> bool| text.bytes().take_while(class).count();
    let length = match text.chars().next()? {
        '0'..='9' => run_of(u8::is_ascii_digit),
        'a'..='z' => run_of(u8::is_ascii_lowercase),
        '-' if text.starts_with("-p") => 2,
        other => other.len_utf8(),
    };
    Some(text.split_at(length))
}

fn push_token(form: &mut String, token: &str) {
    match token.as_bytes()[0] {
        b'.' => return,
        b'/' => form.push('/'),
        b'0'..=b'9' => {
            form.push_str(&ZERO[..NUMBER_WIDTH.saturating_sub(token.len())]);
            form.push_str(token);
        }
        _ => {
            drop_trailing(form, PATCH);
            drop_trailing(form, ZERO);
            form.push('*');
            form.push_str(sorting_word(token));
        }
    }
    form.push('.');
}

/// Lmod replaces some words by others that sort in the order of a release's stages.
fn sorting_word(word: &str) -> &str {
    match word {
        "dev" => "@",
        "pre" | "preview" | "rc" => "c",
        "-" | "-p" | "p" => "zfinal-",
        other => other,
    }
}

/// Removes a whole part from the end as often as it stands there, so that 2.4.0 equals 2.4.
fn drop_trailing(form: &mut String, part: &str) {
    while let Some(rest) = form.strip_suffix(part)
        && (rest.is_empty() || rest.ends_with('.'))
    {
        form.truncate(rest.len());
    }
}
