//! The projects whose shaders are timed.
//!
//! Each is a folder with a `cases.tsv`, whose lines are a source and DXC's flags with tabs between.
//! It may also have a `cooks.tsv`, whose lines start with one more field: macros, with commas
//! between, that a cook is to turn on and off.

use std::path::{Path, PathBuf};
use std::{env, fs};

use dxpack::compile::FileSystem;
use dxpack::dxc::Arguments;

const SAMPLES: &str = "blur.hlsl\t-T\tcs_6_6\t-E\tblur\ncompute.hlsl\t-T\tcs_6_0\n";

pub struct Project {
    pub folder: PathBuf,
    pub cases: String,
    pub cooks: String,
}

impl Project {
    pub fn all() -> Vec<Self> {
        let Some(root) = env::var_os("DXPACK_CASES") else {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
            let cooks = "A,B,C,D,E,F,G,H,I,J\tblur.hlsl\t-T\tcs_6_6\t-E\tblur".into();
            return vec![Self { folder, cases: SAMPLES.into(), cooks }];
        };
        let open = |folder: PathBuf| {
            let table = |name| fs::read_to_string(folder.join(name));
            let (cases, cooks) = (table("cases.tsv").ok()?, table("cooks.tsv").unwrap_or_default());
            Some(Self { folder, cases, cooks })
        };
        let folders = fs::read_dir(fs::canonicalize(root).unwrap()).unwrap();
        let mut all = Vec::from_iter(folders.filter_map(|entry| open(entry.unwrap().path())));
        all.sort_by(|first, second| first.folder.cmp(&second.folder));
        all
    }

    /// Makes it the current folder, which its paths start from, and returns its name.
    pub fn enter(&self) -> String {
        env::set_current_dir(&self.folder).unwrap();
        self.folder.file_name().unwrap_or_default().display().to_string()
    }
}

pub struct Case {
    pub line: String,
    source: Vec<u8>,
}

impl Case {
    /// `None` if it does not compile.
    pub fn new(line: &str) -> Option<Self> {
        let source = fs::read(line.split('\t').next()?).ok()?;
        Some(Self { line: line.into(), source }).filter(Self::compile)
    }

    /// Like the peer's call, this reads the flags and the headers, but not the source.
    pub fn compile(&self) -> bool {
        let arguments = Arguments::parse(self.line.split('\t'));
        arguments.is_ok_and(|arguments| arguments.run(&self.source, &FileSystem).succeeded())
    }
}
