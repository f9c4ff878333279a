//! The TOML file, and the permutations that it stands for.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use dxpack::dxc::Arguments;
use dxpack::{Error, ErrorKind, TextSyntax};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::snapshot::Snapshot;
use crate::report::{About, Failure, Outcome};

const MOST_PERMUTATIONS: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    out_dir: Option<PathBuf>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    reflection: bool,
    shader: Vec<Spanned<Shader>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    source: String,
    name: Option<String>,
    entries: BTreeMap<String, Targets>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    axes: BTreeMap<String, Vec<Value>>,
    #[serde(default)]
    exclude: Vec<Defines>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a target such as \"ps_6_0\", or a list of them")]
enum Targets {
    One(String),
    Several(Vec<String>),
}

/// A macro's value. `false` leaves it undefined, and `true` is 1.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "an integer, a string, true or false")]
pub enum Value {
    Switch(bool),
    Integer(i64),
    Text(String),
}

type Defines = BTreeMap<String, Value>;

/// One compilation, in the form that the index shows.
#[derive(Serialize)]
pub struct Permutation {
    pub shader: String,
    pub entry: String,
    pub target: String,
    pub defines: Defines,
    /// DXC's command line for it.
    #[serde(skip)]
    pub words: Vec<String>,
}

pub struct Manifest {
    pub out_dir: PathBuf,
    pub has_reflection: bool,
    pub permutations: Vec<Permutation>,
}

impl Manifest {
    pub fn read(path: &Path, snapshot: &Snapshot) -> Outcome<Self> {
        let file = snapshot.file(path);
        let bytes = file
            .bytes()
            .map_err(|error| Failure::in_file(path, format!("cannot read: {error}"), None))?;
        let text = dxpack::decode_text(bytes, TextSyntax::Assembly).about_input(path, bytes)?;
        Self::parse(&text).about_text(path, &text)
    }

    fn parse(text: &str) -> dxpack::Result<Self> {
        let document: Document = toml::from_str(text).map_err(|error| {
            Error::new(ErrorKind::Malformed, error.message())
                .at_text(text, error.span().unwrap_or(0..0))
        })?;
        let (mut permutations, mut seen) = (Vec::new(), HashSet::new());
        for shader in &document.shader {
            let first = permutations.len();
            let added =
                shader.get_ref().expand(&document.flags, &mut permutations).and_then(|()| {
                    let mut identities = permutations[first..].iter().map(Permutation::to_string);
                    let Some(repeated) = identities.find(|it| !seen.insert(it.clone())) else {
                        return Ok(());
                    };
                    Err(invalid(format!("{repeated} is listed twice"))
                        .with_help("give each shader its own name"))
                });
            added.map_err(|error| error.at_text(text, shader.span()))?;
        }
        let out_dir = document.out_dir.unwrap_or("cooked".into());
        Ok(Self { out_dir, has_reflection: document.reflection, permutations })
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

impl Shader {
    fn expand(
        &self,
        common_flags: &[String],
        permutations: &mut Vec<Permutation>,
    ) -> dxpack::Result<()> {
        let targets = Vec::from_iter(self.entries.iter().flat_map(|(entry, targets)| {
            let targets = match targets {
                Targets::One(target) => std::slice::from_ref(target),
                Targets::Several(targets) => targets,
            };
            targets.iter().map(move |target| (entry, target))
        }));
        let count = self.axes.values().map(Vec::len).fold(targets.len(), usize::saturating_mul);
        if count == 0 {
            return Err(invalid("it has no permutation: an axis or the entries are empty".into()));
        } else if count > MOST_PERMUTATIONS - permutations.len() {
            let message = format!("more than {MOST_PERMUTATIONS} permutations");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let combinations = self.combinations()?;
        for (entry, target) in targets {
            let own = [&self.source, "-E", entry, "-T", target].map(String::from);
            let words = [&own[..], common_flags, &self.flags].concat();
            Arguments::parse(&words)?.require_only_object()?;
            permutations.extend(combinations.iter().map(|defines| Permutation {
                shader: self.name.as_ref().unwrap_or(&self.source).clone(),
                entry: entry.clone(),
                target: target.clone(),
                defines: defines.clone(),
                words: words.iter().cloned().chain(flags_for(defines)).collect(),
            }));
        }
        Ok(())
    }

    fn combinations(&self) -> dxpack::Result<Vec<Defines>> {
        for (name, value) in self.exclude.iter().flatten() {
            if !self.axes.get(name).is_some_and(|values| values.contains(value)) {
                return Err(invalid(format!(
                    "exclude names a value that the axis {name} does not have"
                )));
            }
        }
        let mut combinations = vec![Defines::new()];
        for (name, values) in &self.axes {
            if name.is_empty() || !name.chars().all(|it| it == '_' || it.is_ascii_alphanumeric()) {
                return Err(invalid(format!("the axis {name:?} is no macro's name")));
            }
            let with_each = |defines: Defines| {
                values.iter().map(move |value| {
                    let mut defines = defines.clone();
                    defines.insert(name.clone(), value.clone());
                    defines
                })
            };
            combinations = combinations.into_iter().flat_map(with_each).collect();
        }
        combinations.retain(|defines| {
            !self
                .exclude
                .iter()
                .any(|rule| rule.iter().all(|(name, value)| defines[name] == *value))
        });
        Ok(combinations)
    }
}

fn flags_for(defines: &Defines) -> impl Iterator<Item = String> {
    defines.iter().filter_map(|(name, value)| match value {
        Value::Switch(is_on) => is_on.then(|| format!("-D{name}")),
        Value::Integer(value) => Some(format!("-D{name}={value}")),
        Value::Text(value) => Some(format!("-D{name}={value}")),
    })
}

impl Permutation {
    pub fn source(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }
}

impl std::fmt::Display for Permutation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} -E {} -T {}", self.shader, self.entry, self.target)?;
        flags_for(&self.defines).try_for_each(|flag| write!(f, " {flag}"))
    }
}
