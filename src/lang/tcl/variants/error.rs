//! The ways in which a variant can be declared wrongly, or be given no usable value.

use crate::diagnostic::{Category, Cause};
use crate::modulefile::VariantOffer;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a variant cannot be named `{0}`")]
    BadName(String),
    #[error("the variant `{0}` is a boolean, and so takes no list of values")]
    BooleanWithValues(String),
    #[error("the variant `{name}` is a boolean, and `{value}` is neither true nor false")]
    DefaultNotBoolean { name: String, value: String },
    #[error("the variant `{name}` is no boolean, and so cannot have the value `{value}`")]
    BooleanValue { name: String, value: String },

    #[error("{module} needs a value for its variant `{}`", offer.name)]
    NoValue {
        module: String,
        offer: Box<VariantOffer>,
    },
    #[error("the variant `{}` of {module} cannot be `{value}`", offer.name)]
    BadValue {
        module: String,
        value: String,
        offer: Box<VariantOffer>,
    },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::NoValue { .. } | Error::BadValue { .. } => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::NoValue { offer, .. } | Error::BadValue { offer, .. } => Some(choices(offer)),
            Error::BooleanValue { .. } => Some("declare it with --boolean".into()),
            _ => None,
        }
    }
}

fn choices(offer: &VariantOffer) -> String {
    let name = &offer.name;
    if offer.is_boolean {
        return format!("put +{name} or ~{name} after the module");
    }
    let advice = format!("put {name}=VALUE after the module");
    if offer.values.is_empty() {
        return advice;
    }
    format!("{advice}, with one of: {}", offer.values.join(", "))
}
