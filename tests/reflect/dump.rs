//! Our reflection in the words of `dxa -dumpreflection`, to compare the two field by field.

use dxpack::info::ShaderStage;
use dxpack::parts::SignatureRow;
use dxpack::reflect::{BoundResource, Buffer, BufferKind, Reflection, Shader, Type};

// Direct3D's names in the order of their numbers. `N=` skips to a number.
const STAGES: &str = "Pixel Vertex Geometry Hull Domain Compute Library RayGeneration Intersection \
    AnyHit ClosestHit Miss Callable Mesh Amplification <unknown>";
const BUFFER_KINDS: &str = "CBUFFER TBUFFER INTERFACE_POINTERS RESOURCE_BIND_INFO";
const INPUT_TYPES: &str = "CBUFFER TBUFFER TEXTURE SAMPLER UAV_RWTYPED STRUCTURED UAV_RWSTRUCTURED \
    BYTEADDRESS UAV_RWBYTEADDRESS UAV_APPEND_STRUCTURED UAV_CONSUME_STRUCTURED \
    UAV_RWSTRUCTURED_WITH_COUNTER RTACCELERATIONSTRUCTURE UAV_FEEDBACKTEXTURE";
const RETURN_TYPES: &str = "1=UNORM SNORM SINT UINT FLOAT MIXED DOUBLE CONTINUED";
const DIMENSIONS: &str = "UNKNOWN BUFFER TEXTURE1D TEXTURE1DARRAY TEXTURE2D TEXTURE2DARRAY \
    TEXTURE2DMS TEXTURE2DMSARRAY TEXTURE3D TEXTURECUBE TEXTURECUBEARRAY BUFFEREX";
const INPUT_FLAGS: &str = "USERPACKED COMPARISON_SAMPLER TEXTURE_COMPONENT_0 TEXTURE_COMPONENT_1";
const CLASSES: &str = "SCALAR VECTOR MATRIX_ROWS MATRIX_COLUMNS OBJECT STRUCT 8=BIT_FIELD";
const BASE_TYPES: &str = "VOID BOOL INT FLOAT 7=TEXTURE2D 10=SAMPLER 19=UINT 39=DOUBLE \
    54=MIN16FLOAT 56=MIN16INT MIN16UINT INT16 UINT16 FLOAT16 INT64 UINT64";
const SYSTEM_VALUES: &str = "UNDEFINED POSITION CLIP_DISTANCE CULL_DISTANCE \
    RENDER_TARGET_ARRAY_INDEX VIEWPORT_ARRAY_INDEX VERTEX_ID PRIMITIVE_ID INSTANCE_ID \
    IS_FRONT_FACE SAMPLE_INDEX FINAL_QUAD_EDGE_TESSFACTOR FINAL_QUAD_INSIDE_TESSFACTOR \
    FINAL_TRI_EDGE_TESSFACTOR FINAL_TRI_INSIDE_TESSFACTOR FINAL_LINE_DETAIL_TESSFACTOR \
    23=BARYCENTRICS SHADINGRATE CULLPRIMITIVE 64=TARGET DEPTH COVERAGE DEPTH_GREATER_EQUAL \
    DEPTH_LESS_EQUAL STENCIL_REF INNER_COVERAGE";
const REGISTER_TYPES: &str = "UNKNOWN UINT32 SINT32 FLOAT32";
const PRECISIONS: &str = "DEFAULT FLOAT_16 4=SINT_16 UINT_16";
const TOPOLOGIES: &str = "UNDEFINED POINTLIST LINELIST LINESTRIP TRIANGLELIST TRIANGLESTRIP";
const PRIMITIVES: &str = "UNDEFINED POINT LINE TRIANGLE 6=LINE_ADJ TRIANGLE_ADJ";
const TESSELLATOR_OUTPUTS: &str = "UNDEFINED POINT LINE TRIANGLE_CW TRIANGLE_CCW";
const PARTITIONINGS: &str = "UNDEFINED INTEGER POW2 FRACTIONAL_ODD FRACTIONAL_EVEN";
const DOMAINS: &str = "UNDEFINED ISOLINE TRI QUAD";

fn name(prefix: &str, names: &str, wanted: u32) -> String {
    let mut next = 0;
    for entry in names.split(' ') {
        let (number, name) =
            entry.split_once('=').map_or((next, entry), |(at, name)| (at.parse().unwrap(), name));
        if number == wanted {
            return format!("{prefix}{name}");
        }
        next = number + 1;
    }
    format!("<unknown: {wanted}>")
}

/// Compares every line of a dump that has a value. Gives their number, or those that differ.
/// Lines that start with a label in `ignored` are left out.
pub fn compare(reflection: &Reflection, dump: &str, ignored: &[&str]) -> Result<usize, String> {
    let mut ours = Lines(Vec::new());
    ours.reflection(reflection);
    let lines = dump.lines().map(str::trim).skip_while(|line| !line.starts_with("ID3D12"));
    let has_value = |line: &&str| !["", "{", "}"].contains(line) && !is_heading(line);
    let counts = |line: &str| !ignored.iter().any(|label| line.starts_with(label));
    let theirs = Vec::from_iter(lines.filter(has_value).filter(|line| counts(line)));
    ours.0.retain(|line| counts(line));
    let first = ours.0.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs);
    match first.or((ours.0.len() != theirs.len()).then(|| ours.0.len().min(theirs.len()))) {
        None => Ok(theirs.len()),
        Some(at) => {
            let within = theirs[..at].iter().rfind(|line| line.starts_with("D3D12_"));
            Err(format!("we have {:?}, DXC {:?}, in {within:?}", ours.0.get(at), theirs.get(at)))
        }
    }
}

fn is_heading(line: &str) -> bool {
    line.strip_suffix(':').is_some_and(|title| !title.contains(':') && title != "CBuffer")
}

struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, label: &str, value: impl ToString) {
        self.0.push(format!("{label}: {}", value.to_string()).trim().to_owned());
    }

    fn add_all<const N: usize>(&mut self, labels: &str, numbers: [u32; N]) {
        assert_eq!(labels.split(' ').count(), N);
        labels.split(' ').zip(numbers).for_each(|(label, number)| self.add(label, number));
    }

    fn reflection(&mut self, reflection: &Reflection) {
        if reflection.library {
            // Direct3D reports no creator for a library.
            self.add("Creator", "<nullptr>");
            self.add("Flags", reflection.compile_flags);
            self.add("FunctionCount", reflection.shaders.len());
        }
        for shader in &reflection.shaders {
            match reflection.library {
                true => self.function(shader),
                false => self.shader(shader, reflection),
            }
            shader.buffers.iter().for_each(|buffer| self.buffer(buffer));
            shader.resources.iter().for_each(|resource| self.resource(resource));
        }
    }

    fn version(&mut self, shader: &Shader, creator: &str) {
        let stage = name("", STAGES, shader.stage as u32);
        self.add("Shader Version", format!("{stage} {}", shader.shader_model));
        self.add("Creator", if creator.is_empty() { "<nullptr>" } else { creator });
        self.add("Flags", 0);
    }

    fn function(&mut self, function: &Shader) {
        let escaped = function.name.bytes().map(|byte| match byte {
            b' '..=b'~' if !b"\\\"".contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        });
        self.add("D3D12_FUNCTION_DESC: Name", escaped.collect::<String>());
        self.version(function, "");
        match function.features.bits() | u64::from(function.early_depth_stencil) << 1 {
            0 => self.add("RequiredFeatureFlags", 0),
            flags => self.add("RequiredFeatureFlags", format!("{flags:#x}")),
        }
        self.add("ConstantBuffers", function.buffers.len());
        self.add("BoundResources", function.resources.len());
        self.add("FunctionParameterCount", function.parameters.len());
        self.add("HasReturn", "FALSE");
    }

    fn shader(&mut self, shader: &Shader, reflection: &Reflection) {
        self.version(shader, &reflection.creator);
        self.add("ConstantBuffers", shader.buffers.len());
        self.add("BoundResources", shader.resources.len());
        self.add("InputParameters", shader.inputs.len());
        self.add("OutputParameters", shader.outputs.len());
        self.stage(shader);
        let counts = &shader.counts;
        self.add_all(
            "InstructionCount TempArrayCount DynamicFlowControlCount ArrayInstructionCount",
            [shader.instructions, counts.temp_arrays, counts.dynamic_flow, counts.array],
        );
        self.add_all(
            "TextureNormalInstructions TextureLoadInstructions TextureCompInstructions",
            [counts.texture_normal, counts.texture_load, counts.texture_compare],
        );
        self.add_all(
            "TextureBiasInstructions TextureGradientInstructions FloatInstructionCount",
            [counts.texture_bias, counts.texture_gradient, counts.float],
        );
        self.add_all(
            "IntInstructionCount UintInstructionCount CutInstructionCount EmitInstructionCount",
            [counts.int, counts.uint, counts.cut, counts.emit],
        );
        self.add_all(
            "cBarrierInstructions cInterlockedInstructions cTextureStoreInstructions",
            [counts.barrier, counts.interlocked, counts.texture_store],
        );
        self.signature("InputParameter Elements", &shader.inputs);
        self.signature("OutputParameter Elements", &shader.outputs);
        self.signature("PatchConstantParameter Elements", &shader.patch_constants);
    }

    fn stage(&mut self, shader: &Shader) {
        let input = match shader.input_primitive.map_or(0, |input| input as u32) {
            patch @ 8.. => format!("D3D_PRIMITIVE_{}_CONTROL_POINT_PATCH", patch - 7),
            other => name("D3D_PRIMITIVE_", PRIMITIVES, other),
        };
        let rows = shader.patch_constants.len();
        match shader.stage {
            ShaderStage::Geometry => {
                self.add("cGSInstanceCount", shader.instances);
                self.add("GSMaxOutputVertexCount", shader.max_output_vertices);
                let topology = shader.output_topology.unwrap() as u32;
                self.add("GSOutputTopology", name("D3D_PRIMITIVE_TOPOLOGY_", TOPOLOGIES, topology));
                self.add("InputPrimitive", input);
            }
            ShaderStage::Hull | ShaderStage::Domain => {
                self.add("PatchConstantParameters", rows);
                self.add("cControlPoints", shader.control_points);
                if let Some((output, split)) = shader.tessellator_output.zip(shader.partitioning) {
                    self.add("InputPrimitive", input);
                    let output =
                        name("D3D_TESSELLATOR_OUTPUT_", TESSELLATOR_OUTPUTS, output as u32);
                    self.add("HSOutputPrimitive", output);
                    let split = name("D3D_TESSELLATOR_PARTITIONING_", PARTITIONINGS, split as u32);
                    self.add("HSPartitioning", split);
                }
                let domain = shader.domain.unwrap() as u32;
                self.add("TessellatorDomain", name("D3D_TESSELLATOR_DOMAIN_", DOMAINS, domain));
            }
            ShaderStage::Mesh => self.add(
                "PatchConstantParameters",
                format!("{rows} (output primitive parameters for mesh shader)"),
            ),
            _ => {}
        }
    }

    fn signature(&mut self, title: &str, rows: &[SignatureRow<'_>]) {
        if !rows.is_empty() {
            self.add(title, rows.len());
        }
        let mask = |bits: u8| {
            let letters =
                "xyzw".char_indices().map(|(at, c)| if bits >> at & 1 == 1 { c } else { '-' });
            format!("{} ({bits})", letters.collect::<String>())
        };
        for row in rows {
            let semantic = format!("{} SemanticIndex: {}", row.semantic, row.index);
            self.add("D3D12_SIGNATURE_PARAMETER_DESC: SemanticName", semantic);
            self.add("Register", row.register.unwrap_or(u32::MAX));
            self.add(
                "SystemValueType",
                name("D3D_NAME_", SYSTEM_VALUES, row.system_value.number()),
            );
            let component = row.component_type.number();
            self.add("ComponentType", name("D3D_REGISTER_COMPONENT_", REGISTER_TYPES, component));
            self.add("Mask", mask(row.mask.bits()));
            self.add(
                "ReadWriteMask",
                mask(row.read_write_mask.bits()) + " (AlwaysReads/NeverWrites)",
            );
            self.add("Stream", row.stream);
            let precision = row.min_precision.number();
            self.add("MinPrecision", name("D3D_MIN_PRECISION_", PRECISIONS, precision));
        }
    }

    fn buffer(&mut self, buffer: &Buffer) {
        let is_stripped = buffer.kind == BufferKind::Texture && buffer.variables.is_empty();
        self.add(
            "D3D12_SHADER_BUFFER_DESC: Name",
            if is_stripped { "<nullptr>" } else { &buffer.name },
        );
        self.add("Type", name("D3D_CT_", BUFFER_KINDS, buffer.kind as u32));
        self.add_all("Size uFlags", [buffer.size, buffer.user_packed.into()]);
        self.add("Num Variables", buffer.variables.len());
        for variable in &buffer.variables {
            self.add("D3D12_SHADER_VARIABLE_DESC: Name", &variable.name);
            self.add_all("Size StartOffset", [variable.size, variable.offset]);
            self.add("uFlags", if variable.used { "(D3D_SVF_USED)" } else { "0" });
            let has_default = !variable.default_value.is_empty();
            self.add("DefaultValue", if has_default { "<present>" } else { "<nullptr>" });
            self.ty(&variable.ty);
            self.add("CBuffer", &buffer.name);
        }
    }

    fn ty(&mut self, ty: &Type) {
        let is_absent = *ty == Type::default();
        self.add(
            "D3D12_SHADER_TYPE_DESC: Name",
            if is_absent { "<nullptr>" } else { &ty.type_name },
        );
        self.add("Class", name("D3D_SVC_", CLASSES, ty.class.number()));
        self.add("Type", name("D3D_SVT_", BASE_TYPES, ty.base.number()));
        self.add_all("Elements Rows Columns", [ty.elements, ty.rows, ty.columns]);
        self.add("Members", ty.members.len());
        self.add("Offset", ty.offset);
        ty.members.iter().for_each(|member| self.ty(member));
    }

    fn resource(&mut self, resource: &BoundResource) {
        self.add("D3D12_SHADER_INPUT_BIND_DESC: Name", &resource.name);
        self.add("Type", name("D3D_SIT_", INPUT_TYPES, resource.input_type as u32));
        self.add_all(
            "uID BindCount BindPoint Space",
            [resource.id, resource.count, resource.register, resource.space],
        );
        self.add(
            "ReturnType",
            name("D3D_RETURN_TYPE_", RETURN_TYPES, resource.return_type.number()),
        );
        self.add("Dimension", name("D3D_SRV_DIMENSION_", DIMENSIONS, resource.dimension.number()));
        self.add("NumSamples (or stride)", resource.samples);
        let set = (0..8).filter(|bit| resource.flags.bits() >> bit & 1 == 1);
        match Vec::from_iter(set.map(|bit| name("D3D_SIF_", INPUT_FLAGS, bit))).join(" | ") {
            none if none.is_empty() => self.add("uFlags", 0),
            flags => self.add("uFlags", format!("({flags})")),
        }
    }
}
