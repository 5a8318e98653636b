//! `category`, with the site's hook of the same name.

use super::hooks::{call, returned_or_left};
use super::{Kind, Query};
use crate::compat::lmod::lmodrc::fields;
use crate::diagnostic::Result;
use crate::lang::Data;
use crate::ops::category::{CategoryReport, NameCounts, categories};
use crate::ops::context::Context;
use crate::render::category::CategoryNames;

const HOOK: &str = "category";

/// The names of all categories.
pub fn names(cx: &Context, query: &Query) -> CategoryNames {
    let report = categories(cx, query.hidden(cx, Kind::Spider));
    let names: Vec<String> = report.categories.into_keys().collect();
    let Some(answer) = call(cx, HOOK, &["simple".into(), Data::list(names.clone())]) else {
        return CategoryNames(names);
    };
    let chosen = returned_or_left(&answer, 1).items().iter();
    CategoryNames(chosen.filter_map(Data::text).collect())
}

/// The categories that match, each with its names. If the hook returns any, those are the answer.
pub fn matching(cx: &Context, query: &Query) -> Result<CategoryReport> {
    let mut report = categories(cx, query.hidden(cx, Kind::Spider));
    if let Some(answer) = call(cx, HOOK, &["complex".into(), as_data(&report)]) {
        let chosen = from_data(answer.result());
        if !chosen.categories.is_empty() {
            return Ok(chosen);
        }
        report = from_data(&answer.arguments[1]);
    }
    let patterns = query.patterns(cx, &query.words)?;
    report.categories.retain(|name, _| patterns.matches(name));
    patterns.check()?;
    Ok(report)
}

fn as_data(report: &CategoryReport) -> Data {
    let counts = |names: &NameCounts| {
        let names = names.iter();
        Data::table(names.map(|(name, &count)| (name, Data::Integer(count as i64))))
    };
    let categories = report.categories.iter();
    Data::table(categories.map(|(category, names)| (category, counts(names))))
}

fn from_data(table: &Data) -> CategoryReport {
    let mut report = CategoryReport::default();
    for (category, names) in fields(table) {
        let counts = report.categories.entry(category.clone()).or_default();
        for (name, count) in fields(names) {
            let count = count.text().and_then(|text| text.parse().ok());
            counts.insert(name.clone(), count.unwrap_or(1));
        }
    }
    report
}
