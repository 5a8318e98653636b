//! The Tcl commands that declare a variant and ask for its value.

mod error;

use super::options::{Grammar, Position, Spellings, Words};
use super::{Answer, Call, nothing, word};
use crate::diagnostic::Result;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Host, Mode, VariantOffer};
use crate::name::{Variant, VariantSource};
use error::Error;

/// Gives the name and the value, if there is one, for the helper to put into `ModuleVariant`.
pub(super) fn variant(script: &mut Script, call: &Call) -> Answer {
    let mut offer = read_offer(call)?;
    offer.chosen = choose(script, &offer)?;
    let chosen = offer.chosen.clone();
    script.host.perform(Directive::Variant(offer.into()))?;
    let Some(chosen) = chosen else {
        return nothing();
    };
    let answer = vec![chosen.name.as_str().into(), chosen.value.as_str().into()];
    script.variants.set(chosen);
    Ok(answer)
}

pub(super) fn getvariant(script: &mut Script, call: &Call) -> Answer {
    const RETURN_VALUE: Spellings = &["--return-value"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[RETURN_VALUE],
        valued: &[],
        position: Position::Leading,
    };
    let words = Words::read(call, &GRAMMAR)?;
    let name = words.text(0)?;
    if script.host.unobserved().shows_placeholders() && !words.has(RETURN_VALUE) {
        return word(format!("{{{name}}}"));
    }
    match script.variants.get(&name) {
        Some(variant) => word(variant.value.as_str()),
        None => word(words.optional(1).unwrap_or_default()),
    }
}

fn read_offer(call: &Call) -> Result<VariantOffer> {
    const BOOLEAN: Spellings = &["--boolean"];
    const DEFAULT: Spellings = &["--default"];
    const GRAMMAR: Grammar = Grammar {
        flags: &[BOOLEAN],
        valued: &[DEFAULT],
        position: Position::Leading,
    };
    let words = Words::read(call, &GRAMMAR)?;
    let name = words.text(0)?;
    let values = words.operands[1..].iter().map(|value| value.to_string());
    let offer = VariantOffer {
        name,
        values: values.collect(),
        default: words.option_text(DEFAULT),
        is_boolean: words.has(BOOLEAN),
        chosen: None,
    };
    Ok(checked(offer)?)
}

/// Refuses a declaration that contradicts itself, and writes a boolean's default as `1` or `0`.
fn checked(mut offer: VariantOffer) -> Result<VariantOffer, Error> {
    let name = offer.name.clone();
    if !Variant::is_name(&name) || name == "version" {
        return Err(Error::BadName(name));
    }
    if offer.is_boolean && !offer.values.is_empty() {
        return Err(Error::BooleanWithValues(name));
    }
    let mut values = offer.values.iter();
    if let Some(value) = values.find(|value| Variant::truth_word(value).is_some()) {
        let value = value.clone();
        return Err(Error::BooleanValue { name, value });
    }
    if offer.is_boolean
        && let Some(value) = offer.default.take()
    {
        let is_on = match value.as_str() {
            "1" => Some(true),
            "0" => Some(false),
            text => Variant::truth_word(text),
        };
        let is_on = is_on.ok_or(Error::DefaultNotBoolean { name, value })?;
        offer.default = Some(u8::from(is_on).to_string());
    }
    Ok(offer)
}

/// The value from the request, or else the default.
fn choose(script: &mut Script, offer: &VariantOffer) -> Result<Option<Variant>, Error> {
    let module = script.file.id.to_string();
    let variant = |value: &str, source| Variant {
        name: offer.name.clone(),
        value: value.to_owned(),
        is_boolean: offer.is_boolean,
        source,
    };
    let asked = script.host.unobserved().asked();
    let given = asked
        .as_ref()
        .and_then(|one| one.variants().get(&offer.name));
    let chosen = match (given, &offer.default, script.host.mode()) {
        (_, _, Mode::Whatis) => return Ok(Some(variant("", VariantSource::Default))),
        (Some(given), Some(default), _) if given.value == *default => {
            variant(default, VariantSource::RequestAndDefault)
        }
        (Some(given), _, _) => variant(&given.value, VariantSource::Request),
        (None, Some(default), _) => variant(default, VariantSource::Default),
        (None, None, Mode::Show) => return Ok(None),
        // Nobody has asked for the module, so any value that lets the file run to its end will do.
        (None, None, Mode::Spider | Mode::CheckSyntax) => {
            let first = offer.values.first().map_or("0", String::as_str);
            variant(first, VariantSource::Default)
        }
        (None, None, _) => {
            let offer = offer.clone().into();
            return Err(Error::NoValue { module, offer });
        }
    };
    if !offer.allows(&chosen.value) {
        return Err(Error::BadValue {
            module,
            value: chosen.value,
            offer: offer.clone().into(),
        });
    }
    Ok(Some(chosen))
}
