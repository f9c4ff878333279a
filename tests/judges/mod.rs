//! Calls the programs that `install` sets up. Tests that use this are `#[ignore]`d, in a module
//! named `judges` or `wine`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn execute(program: &str, arguments: &[String], directory: &Path) -> Output {
    let output = Command::new(program).args(arguments).current_dir(directory).output();
    output.unwrap_or_else(|error| {
        panic!("{program}: {error}; run `tests/judges/install DIR`, and put DIR/bin on PATH")
    })
}

/// A judge starts each input's report with one of two words. Messages follow a failure.
fn outcomes(report: &str, success: &str, failure: &str) -> Vec<Result<(), String>> {
    let mut outcomes: Vec<Result<(), String>> = Vec::new();
    for line in report.lines() {
        if line.starts_with(success) {
            outcomes.push(Ok(()));
        } else if line.starts_with(failure) {
            outcomes.push(Err(String::new()));
        } else if let Some(Err(messages)) = outcomes.last_mut() {
            *messages += &format!("{line}\n");
        }
    }
    outcomes
}

/// What Microsoft's Windows validator says of each container. It starts slowly, so give it many.
///
/// A few damaged containers crash it, which counts as a refusal.
pub fn verdicts(containers: &[&[u8]]) -> Vec<Result<(), String>> {
    let mut verdicts = Vec::new();
    while verdicts.len() < containers.len() {
        verdicts.extend(verdicts_until_crash(&containers[verdicts.len()..]));
    }
    verdicts
}

fn verdicts_until_crash(containers: &[&[u8]]) -> Vec<Result<(), String>> {
    let directory = tempfile::tempdir().unwrap();
    let names: Vec<_> = (0..containers.len()).map(|index| format!("{index}.dxil")).collect();
    for (name, container) in names.iter().zip(containers) {
        fs::write(directory.path().join(name), container).unwrap();
    }
    let output = execute("dxv-wine", &names, directory.path());
    let report = String::from_utf8_lossy(&output.stdout);
    let mut verdicts = outcomes(&report, "valid ", "INVALID ");
    if verdicts.len() < containers.len() {
        assert!(report.contains("Unhandled exception"), "dxv-wine stopped early:\n{report}");
        verdicts.push(Err("the validator crashed".into()));
    }
    verdicts
}

/// What Microsoft's Windows DXC makes of each input with its flags, or its messages. It starts
/// slowly, so give it many. With `-dumpbin` it makes a container's listing.
pub fn dxc_outputs(jobs: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<Result<Vec<u8>, String>> {
    let directory = tempfile::tempdir().unwrap();
    let mut batch = String::new();
    for (index, (flags, input)) in jobs.iter().enumerate() {
        fs::write(directory.path().join(format!("{index}.in")), input).unwrap();
        // This build's own default is the preview's version.
        let line =
            format!("{index}.in -validator-version 1.9 {} -Fo {index}.out\n", flags.as_ref());
        batch += &line.replace(' ', "\t");
    }
    fs::write(directory.path().join("batch"), batch).unwrap();
    let output = execute("dxc-wine", &["--batch".into(), "batch".into()], directory.path());
    let report = String::from_utf8_lossy(&output.stdout);
    let outcomes = outcomes(&report, "compiled ", "FAILED ");
    assert_eq!(outcomes.len(), jobs.len(), "dxc-wine stopped early:\n{report}");
    let read = |index| fs::read(directory.path().join(format!("{index}.out"))).unwrap();
    outcomes.into_iter().enumerate().map(|(index, it)| it.map(|()| read(index))).collect()
}

/// What `pdb-wine` prints for each PDB or container, given these options. It must read them all.
pub fn pdb_reports(options: &[&str], files: &[&[u8]]) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    let mut arguments = Vec::from_iter(options.iter().map(ToString::to_string));
    for (index, file) in files.iter().enumerate() {
        arguments.push(format!("{index}.in"));
        fs::write(directory.path().join(format!("{index}.in")), file).unwrap();
    }
    let output = execute("pdb-wine", &arguments, directory.path());
    let report = format!("\n{}", String::from_utf8_lossy(&output.stdout).replace('\r', ""));
    let reports = Vec::from_iter(report.split("\nread ").skip(1).map(String::from));
    assert!(reports.len() == files.len() && !report.contains("FAILED"), "{report}");
    reports
}

/// Whether that validator, which is older than DXC 1.9.2607, can judge the container. The two
/// disagree on RDAT and on the flag for sampler feedback.
pub fn can_judge(container: &[u8]) -> bool {
    let info = dxpack::analyze(container).unwrap();
    !info.is_library() && !info.flags.contains(dxpack::info::ShaderFlags::SAMPLER_FEEDBACK)
}

/// Fails with the name of each container that Microsoft's Windows validator refuses.
#[track_caller]
pub fn assert_valid(containers: &[(String, Vec<u8>)]) {
    let bytes: Vec<_> = containers.iter().map(|(_, container)| container.as_slice()).collect();
    let refusals: Vec<_> = (containers.iter().zip(verdicts(&bytes)))
        .filter_map(|((name, _), verdict)| verdict.err().map(|reason| format!("{name}: {reason}")))
        .collect();
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
}

/// The resources of one run of `dxrun`. A register is written like `t0`, `u0`, `b0` or `s0`; `t0.2`
/// is an element of an array, `h3` a buffer in the descriptor heap, and `o0` the render target.
#[derive(Clone, Default)]
pub struct Run {
    contents: BTreeMap<String, Vec<u8>>,
    bindings: Vec<String>,
}

impl Run {
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a raw, structured or constant buffer.
    pub fn buffer(self, register: &str, bytes: &[u8]) -> Self {
        self.bind(register, bytes, "")
    }

    pub fn words(self, register: &str, words: &[u32]) -> Self {
        self.buffer(register, &Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
    }

    pub fn floats(self, register: &str, floats: &[f32]) -> Self {
        self.buffer(register, &float_bytes(floats))
    }

    /// Binds a 2D texture or a render target, given row by row.
    pub fn texture(self, register: &str, width: usize, texels: &[[f32; 4]]) -> Self {
        let size = format!(":{width}x{}", texels.len() / width);
        self.bind(register, &float_bytes(texels.as_flattened()), &size)
    }

    /// Binds an acceleration structure with these triangles: see `dxrun/src/scene.rs`.
    pub fn scene(self, register: &str, corners: &[[f32; 3]]) -> Self {
        self.bind(register, &float_bytes(corners.as_flattened()), ":scene")
    }

    /// Binds a sampler that takes the nearest texel and clamps.
    pub fn sampler(mut self, register: &str) -> Self {
        self.bindings.push(register.into());
        self
    }

    pub fn dispatch(&self, shader: &[u8], [x, y, z]: [u32; 3]) -> Result<Written, String> {
        self.run(&["compute", "cs", &format!("{x},{y},{z}")], &[("cs", shader)])
    }

    /// Draws triangles into `o0`. A vertex is a `float3` and a `float2`.
    pub fn draw(
        &self,
        vertex_shader: &[u8],
        pixel_shader: &[u8],
        vertices: &[[f32; 5]],
    ) -> Result<Written, String> {
        let vertices = float_bytes(vertices.as_flattened());
        let files = [("vs", vertex_shader), ("ps", pixel_shader), ("vertices", &vertices)];
        self.run(&["draw", "vs", "ps", "vertices"], &files)
    }

    /// Draws into `o0` with one group of the amplification shader, or else of the mesh shader.
    pub fn draw_mesh(
        &self,
        amplification_shader: Option<&[u8]>,
        mesh_shader: &[u8],
        pixel_shader: &[u8],
    ) -> Result<Written, String> {
        let first = amplification_shader.map_or(("-", &[][..]), |shader| ("as", shader));
        self.run(
            &["mesh", first.0, "ms", "ps"],
            &[first, ("ms", mesh_shader), ("ps", pixel_shader)],
        )
    }

    fn bind(mut self, register: &str, bytes: &[u8], size: &str) -> Self {
        self.bindings.push(format!("{register}={register}{size}"));
        self.contents.insert(register.into(), bytes.into());
        self
    }

    fn run(&self, command: &[&str], files: &[(&str, &[u8])]) -> Result<Written, String> {
        let directory = tempfile::tempdir().unwrap();
        let resources = self.contents.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        for (name, bytes) in resources.chain(files.iter().copied()) {
            fs::write(directory.path().join(name), bytes).unwrap();
        }
        let mut arguments: Vec<_> = command.iter().map(ToString::to_string).collect();
        arguments.extend_from_slice(&self.bindings);
        let output = execute("dxrun", &arguments, directory.path());
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!("dxrun: {}: {said}", output.status));
        }
        let written = self.contents.keys().filter_map(|register| {
            let bytes = fs::read(directory.path().join(format!("{register}.out"))).ok()?;
            Some((register.clone(), bytes))
        });
        Ok(Written(written.collect()))
    }
}

/// What the `u`, `h` and `o` registers hold after a run.
pub struct Written(BTreeMap<String, Vec<u8>>);

impl Written {
    pub fn bytes(&self, register: &str) -> &[u8] {
        &self.0[register]
    }

    pub fn words(&self, register: &str) -> Vec<u32> {
        self.bytes(register).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    pub fn floats(&self, register: &str) -> Vec<f32> {
        self.words(register).into_iter().map(f32::from_bits).collect()
    }
}

fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}
