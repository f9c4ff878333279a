//! Containers that DXC wrote, and a comparison that says where ours differ.

use std::fs;
use std::path::{Path, PathBuf};

use dxpack::info::ValidatorVersion;
use dxpack::parts::CompilerVersion;
use dxpack::root_signature::RootSignature;
use dxpack::{Container, ContainerBuilder, Part, PartName};

use crate::common::data;

pub struct Golden {
    pub name: String,
    pub bytes: Vec<u8>,
    pub bitcode: Vec<u8>,
    root_signature: Option<RootSignature>,
    compiler_version: Option<CompilerVersion>,
}

impl Golden {
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let container = Container::parse(&bytes).unwrap();
        let root_signature = container.part(PartName::RTS0).map(RootSignature::parse);
        Self {
            name: path.file_name().unwrap().to_str().unwrap().to_owned(),
            bitcode: container.program().unwrap().unwrap().bitcode.into(),
            root_signature: root_signature.transpose().unwrap(),
            compiler_version: container.compiler_version().unwrap(),
            bytes,
        }
    }

    /// The shader `name` as compiled for validator 1.9.
    pub fn named(name: &str) -> Self {
        Self::read(&data(&format!("dxc/{name}.v1_9.dxil")))
    }

    pub fn starting_with(prefix: &str) -> Vec<Self> {
        let paths = fs::read_dir(data("dxc")).unwrap().map(|entry| entry.unwrap().path());
        let matches =
            |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with(prefix);
        let goldens: Vec<_> = paths.filter(matches).map(|path| Self::read(&path)).collect();
        assert!(!goldens.is_empty(), "no golden starts with {prefix}");
        goldens
    }

    pub fn container(&self) -> Container<'_> {
        Container::parse(&self.bytes).unwrap()
    }

    /// The version in a name such as `vs_empty.v1_9.dxil`.
    pub fn validator(&self) -> ValidatorVersion {
        self.name.split('.').nth(1).unwrap()[1..].replace('_', ".").parse().unwrap()
    }

    pub fn has_debug_parts(&self) -> bool {
        self.container().part(PartName::ILDB).is_some()
    }

    /// Builds with what DXC knew beyond the module, and expects DXC's file.
    #[track_caller]
    pub fn assert_built_by<'a>(&'a self, mut builder: ContainerBuilder<'a>) {
        if let Some(signature) = &self.root_signature {
            builder = builder.root_signature(signature);
        }
        if let Some(version) = &self.compiler_version {
            builder = builder.compiler_version(version);
        }
        let built = builder.finish().unwrap_or_else(|error| panic!("{}: {error}", self.name));
        if self.has_debug_parts() {
            return self.assert_same_derived_parts(&built);
        }
        self.assert_same_parts(&built, |_| true);
        self.assert_same_bytes("the header", &built, &self.bytes);
    }

    #[track_caller]
    pub fn assert_same_derived_parts(&self, built: &[u8]) {
        use PartName as Name;
        let derived = [Name::SFI0, Name::ISG1, Name::OSG1, Name::PSG1, Name::PSV0, Name::RDAT];
        self.assert_same_parts(built, |name| derived.contains(&name));
    }

    #[track_caller]
    pub fn assert_same_parts(&self, built: &[u8], counts: impl Fn(PartName) -> bool) {
        let [found, wanted] = [built, &self.bytes].map(|bytes| {
            let mut parts = Container::parse(bytes).unwrap().parts().to_vec();
            parts.retain(|part| counts(part.name()));
            parts
        });
        let names = |parts: &[Part]| parts.iter().map(Part::name).collect::<Vec<_>>();
        assert_eq!(names(&found), names(&wanted), "{}: the parts", self.name);
        for (found, wanted) in found.iter().zip(&wanted) {
            self.assert_same_bytes(&found.name().to_string(), found.data(), wanted.data());
        }
    }

    #[track_caller]
    fn assert_same_bytes(&self, what: &str, found: &[u8], wanted: &[u8]) {
        let mut offsets = 0..found.len().max(wanted.len());
        if let Some(at) = offsets.find(|&at| found.get(at) != wanted.get(at)) {
            let [found, wanted] =
                [found, wanted].map(|bytes| hex::encode(&bytes[at..bytes.len().min(at + 16)]));
            panic!("{}: {what} differs at offset {at}: {found}, but DXC has {wanted}", self.name);
        }
    }
}
