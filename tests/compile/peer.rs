//! The first half of the path that dxpack replaces: a source to HLSL, through naga.

use dxpack::compile::Source;
use dxpack::compile::naga_31::naga;
use naga::back::{hlsl, pipeline_constants};
use naga::front::wgsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone)]
pub struct Parsed {
    pub module: naga::Module,
    pub info: ModuleInfo,
}

pub struct Hlsl {
    pub text: String,
    pub entry: String,
    pub profile: String,
    /// Those that wgpu passes to DXC.
    pub arguments: Vec<&'static str>,
}

impl Parsed {
    pub fn of(source: Source<'_>) -> Outcome<Self> {
        let Source::Wgsl(text) = source else { return Err("naga reads only WGSL here".into()) };
        let module = wgsl::parse_str(text)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        Ok(Self { module, info })
    }

    /// One entry and what it uses, with each override at its default, as wgpu prepares it.
    pub fn only(&self, name: &str) -> Outcome<Self> {
        let entry = self.module.entry_points.iter().find(|entry| entry.name == name);
        let entry = Some((entry.ok_or("no such entry")?.stage, name));
        let (module, info) = pipeline_constants::process_overrides(
            &self.module,
            &self.info,
            entry,
            &<_>::default(),
        )?;
        Ok(Self { module: module.into_owned(), info: info.into_owned() })
    }

    /// The HLSL of a module that has one entry.
    pub fn hlsl(
        &self,
        options: &hlsl::Options,
        fragment: Option<&hlsl::FragmentEntryPoint<'_>>,
    ) -> Outcome<Hlsl> {
        let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
        let mut writer = hlsl::Writer::new(&mut text, options, &pipeline);
        let entry =
            writer.write(&self.module, &self.info, fragment)?.entry_point_names.remove(0)?;
        let stage = hlsl::shader_stage_to_hlsl_str(self.module.entry_points[0].stage);
        let mut arguments = vec!["-HV", "2018", "-no-warnings", "-Ges"];
        if options.shader_model >= hlsl::ShaderModel::V6_2 {
            arguments.push("-enable-16bit-types");
        }
        Ok(Hlsl {
            text,
            entry,
            profile: format!("{stage}_{}", options.shader_model.to_str()),
            arguments,
        })
    }
}

/// The options nearest to dxpack's defaults, for shader model 6.`minor`.
pub fn options(minor: u32) -> hlsl::Options {
    use hlsl::ShaderModel::{V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6, V6_7, V6_8, V6_9};
    let reserved = |register| Some(hlsl::BindTarget { space: 255, register, ..<_>::default() });
    hlsl::Options {
        shader_model: [V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6, V6_7, V6_8, V6_9][minor as usize],
        immediates_target: reserved(0),
        special_constants_binding: reserved(1),
        force_loop_bounding: false,
        ..hlsl::Options::default()
    }
}
