//! What a user or a modulefile asks for: `cuda`, `cuda/10.0`, `cudnn@7.4:7.6`.

use std::fmt;
use std::ops::Bound;
use std::rc::Rc;
use std::str::FromStr;

use super::version::leads;
use super::{Head, ModuleId, VersionOrder, below};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    head: Head,
    text: Rc<str>,
    path: Rc<str>,
    /// After `@`: the version must lie in one of these.
    ranges: Vec<(Bound<String>, Bound<String>)>,
}

/// How well a module answers a request, judged from the two names alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    No,
    /// The request names a folder above the module's name, such as `compilers`.
    Category,
    /// The request gives a leading part of the version, which counts unless that very version exists.
    Leading,
    Sure,
}

impl Request {
    /// Asks for one module by its full name.
    pub fn exactly(id: &ModuleId) -> Self {
        Request {
            head: id.head,
            text: id.full.clone(),
            path: id.full.clone(),
            ranges: Vec::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The request without its ranges, as a path under a MODULEPATH entry.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn has_range(&self) -> bool {
        !self.ranges.is_empty()
    }

    #[inline]
    pub fn fit(&self, id: &ModuleId, order: VersionOrder) -> Fit {
        if self.head == id.head {
            self.fit_related(id, order)
        } else {
            Fit::No
        }
    }

    fn fit_related(&self, id: &ModuleId, order: VersionOrder) -> Fit {
        // The text too: a file may have `@` in its name.
        if id.full() == self.text() {
            return Fit::Sure;
        }
        if !id.full().starts_with(self.path()) {
            return Fit::No;
        }
        match below(id.full(), &self.path) {
            Some(version)
                if self
                    .ranges
                    .iter()
                    .any(|range| within(range, version, order)) =>
            {
                Fit::Sure
            }
            _ if self.has_range() => Fit::No,
            Some(_) if self.path.len() < id.name().len() => Fit::Category,
            Some(_) => Fit::Sure,
            None if id.full() == self.path() => Fit::Sure,
            None if self.path.len() > id.name().len() && leads(&self.path, id.full()) => {
                Fit::Leading
            }
            None => Fit::No,
        }
    }
}

/// A bound includes, or excludes, whatever it is a leading part of.
fn within(
    (low, high): &(Bound<String>, Bound<String>),
    version: &str,
    order: VersionOrder,
) -> bool {
    let passes = |bound: &Bound<String>, side| match bound {
        Bound::Unbounded => true,
        Bound::Included(edge) => {
            leads(edge, version) || order.compare(version, edge).reverse() != side
        }
        Bound::Excluded(edge) => !leads(edge, version) && order.compare(version, edge) == side,
    };
    passes(low, std::cmp::Ordering::Greater) && passes(high, std::cmp::Ordering::Less)
}

impl FromStr for Request {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let refuse = |why: &str| Err(format!("{typed:?} is not a module name: {why}"));
        let text = typed
            .trim_start()
            .trim_end_matches(|c: char| c == '/' || c.is_whitespace());
        let is_path = text.starts_with('/');
        let (name, versions) = text
            .split_once('@')
            .filter(|_| !is_path)
            .map_or((text, None), |(name, rest)| (name, Some(rest)));
        if name.is_empty() {
            return refuse("the name is empty");
        }
        if text.contains(char::is_control) {
            return refuse("it holds a control character");
        }
        if is_path && name.contains(':') {
            return refuse("a path cannot hold `:`, which separates the entries of _LMFILES_");
        }
        if name.contains(':') {
            return refuse("a range is written NAME@LOW:HIGH");
        }
        if text
            .split(|c| c == '/' || c == '@' && !is_path)
            .skip(usize::from(text.starts_with('/')))
            .any(|part| matches!(part, "" | "." | ".."))
        {
            return refuse("a part of it is empty, `.` or `..`");
        }
        let text = Rc::<str>::from(text);
        let (path, ranges) = match versions {
            None => (text.clone(), Vec::new()),
            Some(version) if !version.contains([':', ',']) => {
                (format!("{name}/{version}").into(), Vec::new())
            }
            Some(list) => match list.split(',').map(range).collect() {
                Some(ranges) => (name.into(), ranges),
                None => return refuse("a range is written LOW:HIGH, LOW: or :HIGH"),
            },
        };
        Ok(Request {
            head: Head::of(&text),
            text,
            path,
            ranges,
        })
    }
}

/// `<` beside a bound leaves the bound itself out, as in Lmod's `between`.
fn range(text: &str) -> Option<(Bound<String>, Bound<String>)> {
    let bound = |edge: &str| match edge.trim_matches('<') {
        "" => Bound::Unbounded,
        bare if bare == edge => Bound::Included(bare.to_owned()),
        bare => Bound::Excluded(bare.to_owned()),
    };
    let (low, high) = text.split_once(':').unwrap_or((text, text));
    (!high.contains(':') && low.len() + high.len() > 0).then(|| (bound(low), bound(high)))
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_fit_modules() {
        for (request, module, expected) in [
            ("cuda", "cuda/10.0", Fit::Sure),
            ("cuda/", "cuda/10.0", Fit::Sure),
            ("cuda@10.0", "cuda/10.0", Fit::Sure),
            ("cud", "cuda/10.0", Fit::No),
            ("cuda", "cuda-samples/1", Fit::No),
            ("cuda", "cuda-samples", Fit::No),
            ("cuda/10.0", "cuda/10.0.130", Fit::Leading),
            ("cuda/1", "cuda/10.0", Fit::No),
            ("compilers", "compilers/gnu/4.9", Fit::Category),
            ("cudnn@7.4:7.6", "cudnn/7.6.4-cuda10.0", Fit::Sure),
            ("cudnn@7.4:7.6", "cudnn/7.4-cuda10.0", Fit::Sure),
            ("cudnn@7.4:7.6", "cudnn/7.60", Fit::No),
            ("cudnn@7.4:", "cudnn/7.3.9", Fit::No),
            ("cudnn@:7.4", "cudnn/7.3.9", Fit::Sure),
            ("cudnn@7.1,7.3", "cudnn/7.2", Fit::No),
            ("cudnn@7.1,7.3", "cudnn/7.3.1", Fit::Sure),
            ("cudnn@7:<8", "cudnn/8.0", Fit::No),
        ] {
            let fit = request
                .parse::<Request>()
                .unwrap()
                .fit(&ModuleId::from_full(module), VersionOrder::Lmod);
            assert_eq!(fit, expected, "{request} and {module}");
        }
    }

    #[test]
    fn malformed_requests_are_refused() {
        for text in [
            "",
            "/",
            "../x",
            "a//b",
            "a/1:2",
            "a@",
            "a@:",
            "a@1:2:3",
            "@1",
            "a@../../x",
            "a\u{1b}b",
        ] {
            assert!(text.parse::<Request>().is_err(), "{text:?}");
        }
    }
}
