//! Shipped shaders, from `../shared/corpus/wild`. The `dxbc` crate is the second reader of FXC's.

use std::cell::Cell;
use std::fmt::Debug;

use dxbc::chunks::ChunkData;
use dxbc::chunks::rdef::{ResourceDef, TypeDesc};
use dxbc::chunks::signature::Signature;
use dxbc::chunks::stat::ShaderStats;
use dxbc::shex::InstructionKind as Declared;
use dxpack::PartName;
use dxpack::parts::SignatureRow;
use dxpack::reflect::{BoundResource, InputType, Type};

use crate::reflect::*;

/// Counts the fields that it finds equal.
struct Comparison<'a> {
    file: &'a str,
    fields: &'a Cell<usize>,
}

impl Comparison<'_> {
    #[track_caller]
    fn same<T: PartialEq + Debug, const N: usize>(&self, ours: [T; N], theirs: [T; N]) {
        assert_eq!(ours, theirs, "{}", self.file);
        self.fields.set(self.fields.get() + N);
    }

    fn shader(&self, whole: &Reflection, ours: &Shader, container: &[u8]) {
        for chunk in &dxbc::scan_dxbc(container)[0].chunks {
            match chunk.parse() {
                ChunkData::Rdef(theirs) => {
                    self.same([&*whole.creator], [&*theirs.creator]);
                    self.same([whole.compile_flags], [theirs.compile_flags]);
                    self.bindings(ours, &theirs);
                    self.buffers(ours, &theirs);
                }
                ChunkData::InputSignature(theirs) => self.signature(&ours.inputs, &theirs),
                ChunkData::OutputSignature(theirs) => self.signature(&ours.outputs, &theirs),
                ChunkData::PatchConstantSignature(theirs) => {
                    self.signature(&ours.patch_constants, &theirs);
                }
                ChunkData::Stats(theirs) => self.counts(ours, &theirs),
                ChunkData::Shader(theirs) => {
                    theirs.instructions.iter().for_each(|each| self.declaration(ours, &each.kind));
                }
                _ => {}
            }
        }
    }

    fn bindings(&self, ours: &Shader, rdef: &ResourceDef<'_>) {
        self.same([ours.resources.len()], [rdef.bindings.len()]);
        // The crate does not know that bindings are longer in 5.1, so only its first is right.
        let right = if ours.shader_model.to_string() == "5.1" { 1 } else { usize::MAX };
        for (ours, theirs) in ours.resources.iter().zip(&rdef.bindings).take(right) {
            self.same([&*ours.name], [&*theirs.name]);
            self.same(
                [ours.input_type as u32, ours.return_type.number(), ours.dimension.number()],
                [theirs.input_type, theirs.return_type, theirs.dimension],
            );
            self.same(
                [ours.samples, ours.register, ours.count, ours.flags.bits()],
                [theirs.num_samples, theirs.bind_point, theirs.bind_count, theirs.flags],
            );
        }
    }

    fn buffers(&self, ours: &Shader, rdef: &ResourceDef<'_>) {
        self.same([ours.buffers.len()], [rdef.constant_buffers.len()]);
        for (ours, theirs) in ours.buffers.iter().zip(&rdef.constant_buffers) {
            self.same([&*ours.name], [&*theirs.name]);
            self.same(
                [ours.kind as u32, ours.size, ours.user_packed.into()],
                [theirs.cb_type, theirs.size, theirs.flags],
            );
            self.same([ours.variables.len()], [theirs.variables.len()]);
            // The crate goes by the version, and misses that a library has the longer records.
            if rdef.target_version >> 8 & 0xFF == 4 && rdef.target_version >> 16 == 0x4C46 {
                continue;
            }
            for (ours, theirs) in ours.variables.iter().zip(&theirs.variables) {
                self.same([&*ours.name], [&*theirs.name]);
                let flags = u32::from(ours.user_packed) | u32::from(ours.used) << 1;
                self.same(
                    [ours.offset, ours.size, flags],
                    [theirs.offset, theirs.size, theirs.flags & 3],
                );
                self.same([&*ours.default_value], [&*theirs.default_value]);
                self.same(
                    [ours.textures, ours.samplers]
                        .map(|slots| slots.map_or(0, |slots| slots.count)),
                    [theirs.texture_size, theirs.sampler_size].map(Option::unwrap_or_default),
                );
                self.ty(&ours.ty, &theirs.var_type);
            }
        }
    }

    fn ty(&self, ours: &Type, theirs: &TypeDesc<'_>) {
        self.same([&*ours.type_name], [&*theirs.name]);
        self.same(
            [ours.class.number(), ours.base.number(), ours.rows, ours.columns, ours.elements],
            [theirs.class, theirs.var_type, theirs.rows, theirs.columns, theirs.elements]
                .map(u32::from),
        );
        self.same([ours.members.len()], [theirs.members.len()]);
        for (ours, theirs) in ours.members.iter().zip(&theirs.members) {
            self.same([&*ours.name], [&*theirs.name]);
            self.same([ours.offset], [theirs.offset]);
            self.ty(ours, &theirs.member_type);
        }
    }

    fn signature(&self, ours: &[SignatureRow<'_>], theirs: &Signature<'_>) {
        self.same([ours.len()], [theirs.elements.len()]);
        for (ours, theirs) in ours.iter().zip(&theirs.elements) {
            self.same([&*ours.semantic], [&*theirs.semantic_name]);
            self.same(
                [ours.index, ours.system_value.number(), ours.component_type.number()],
                [theirs.semantic_index, theirs.system_value, theirs.component_type],
            );
            self.same(
                [ours.register.unwrap_or(u32::MAX), ours.stream],
                [theirs.register, theirs.stream.unwrap_or(0)],
            );
            self.same(
                [ours.mask.bits(), ours.read_write_mask.bits()],
                [theirs.mask, theirs.rw_mask],
            );
        }
    }

    /// The crate reads the later words of STAT one word late, so the declarations stand in.
    fn counts(&self, shader: &Shader, theirs: &ShaderStats) {
        let ours = &shader.counts;
        let pairs = [
            (shader.instructions, theirs.instruction_count),
            (ours.temp_registers, theirs.temp_register_count),
            (ours.definitions, theirs.define_count),
            (ours.declarations, theirs.declaration_count),
            (ours.float, theirs.float_instruction_count),
            (ours.int, theirs.int_instruction_count),
            (ours.uint, theirs.uint_instruction_count),
            (ours.static_flow, theirs.static_flow_control_count),
            (ours.dynamic_flow, theirs.dynamic_flow_control_count),
            (ours.macros, theirs.macro_instruction_count),
            (ours.temp_arrays, theirs.temp_array_count),
            (ours.array, theirs.array_instruction_count),
            (ours.cut, theirs.cut_instruction_count),
            (ours.emit, theirs.emit_instruction_count),
            (ours.texture_normal, theirs.texture_normal_instructions),
            (ours.texture_load, theirs.texture_load_instructions),
            (ours.texture_compare, theirs.texture_comp_instructions),
            (ours.texture_bias, theirs.texture_bias_instructions),
            (ours.texture_gradient, theirs.texture_gradient_instructions),
            (ours.mov, theirs.mov_instruction_count),
            (ours.movc, theirs.movc_instruction_count),
            (ours.conversion, theirs.conversion_instruction_count),
        ];
        self.same(pairs.map(|(ours, _)| ours), pairs.map(|(_, theirs)| theirs));
    }

    fn declaration(&self, ours: &Shader, theirs: &Declared) {
        match *theirs {
            Declared::DclThreadGroup { x, y, z } => self.same(ours.num_threads.unwrap(), [x, y, z]),
            Declared::DclMaxOutputVertexCount { count } => {
                self.same([ours.max_output_vertices], [count])
            }
            Declared::DclGsInstanceCount { count } => self.same([ours.instances], [count]),
            Declared::DclOutputControlPointCount { count } => {
                self.same([ours.control_points], [count])
            }
            _ => {}
        }
    }
}

fn from_fxc() -> Vec<(String, Vec<u8>, Reflection)> {
    let reflected =
        shipped().into_iter().filter_map(|(name, bytes)| match dxpack::reflect(&bytes) {
            Ok(reflection) => Some((name, bytes, reflection)),
            Err(error) => {
                assert_says(error, "holds no shader");
                None
            }
        });
    reflected.filter(|(_, bytes, _)| parse(bytes).part(PartName::DXIL).is_none()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn fxcs_shaders_agree_with_the_dxbc_crate() {
    let (files, fields) = (from_fxc(), Cell::new(0));
    for (file, bytes, reflection) in &files {
        let container = parse(bytes);
        let functions = container.parts().iter().filter(|part| part.name().to_bytes() == *b"LIBF");
        let mut programs = Vec::from_iter(functions.map(|part| part.data()));
        programs.extend((!reflection.library).then_some(bytes.as_slice()));
        assert_eq!(programs.len(), reflection.shaders.len());
        for (shader, program) in reflection.shaders.iter().zip(programs) {
            Comparison { file, fields: &fields }.shader(reflection, shader, program);
        }
    }
    println!("{} files agree, in {} fields", files.len(), fields.get());
    assert!(files.len() >= 40);
}

/// This also checks the bindings of 5.1, which the crate cannot read.
#[test]
#[ignore = "needs ../shared"]
fn declarations_give_the_registers_that_rdef_gives() {
    let mut compared = 0;
    for (file, bytes, whole) in
        from_fxc().into_iter().filter(|(.., whole)| !whole.stripped && !whole.library)
    {
        let stripped = parse(&bytes).edit().without(PartName::REFLECTION).finish().unwrap();
        // A class instance's textures have no entry in RDEF.
        for declared in only_shader(&stripped)
            .resources
            .iter()
            .filter(|_| whole.shaders[0].interface_slots == 0)
        {
            let covers = |named: &&BoundResource| {
                let nth = declared.register.checked_sub(named.register);
                (named.input_type.class(), named.space)
                    == (declared.input_type.class(), declared.space)
                    && nth.is_some_and(|nth| named.is_unbounded() || nth < named.count)
            };
            let named = whole.shaders[0].resources.iter().find(covers);
            let named = named.unwrap_or_else(|| panic!("{file}: {declared:?}"));
            if named.input_type != InputType::TextureBuffer {
                assert_eq!(declared.dimension, named.dimension, "{file}");
                assert_eq!(declared.return_type, named.return_type, "{file}");
                assert_eq!(declared.samples, named.samples, "{file}");
            }
            compared += 1;
        }
    }
    println!("{compared} declarations agree");
    assert!(compared > 50);
}

#[test]
#[ignore = "needs ../shared"]
fn the_structs_of_shipped_shaders_compile() {
    let whole = shipped().into_iter().filter_map(|(name, bytes)| {
        let reflection = dxpack::reflect(&bytes).ok().filter(|reflection| !reflection.stripped)?;
        Some(reflection.to_rust().unwrap_or_else(|error| panic!("{name}: {error}")))
    });
    let modules =
        Vec::from_iter(whole.enumerate().map(|(nth, source)| (format!("m{nth}"), source)));
    println!("{} files", modules.len());
    rust::compile_and_run(&modules, "");
}
