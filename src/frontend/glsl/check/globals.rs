//! The shader's interface: inputs, outputs, resources and blocks.

use spirv::BuiltIn;

use super::layout::{Laid, Packing, Rules};
use super::qualifiers::{Qualifiers, Storage as Written};
use super::types::{Member, Opaque};
use super::{Checker, Entity, error};
use crate::Result;
use crate::frontend::glsl::Checked;
use crate::frontend::hlsl::tree::{FunctionId, Modifiers, Storage, VariableId};
use crate::frontend::hlsl::types::{Type, TypeId};
use crate::frontend::vulkan::entry::MAX_PATCH_VERTICES;
use crate::frontend::vulkan::invocation::vertices_of;
use crate::frontend::vulkan::model::Needs;
use crate::frontend::vulkan::shader::{
    self, Descriptor, DescriptorKind, Global, GlobalId, GlobalKind, Image, Modes, Shader, Varying,
    VaryingFlags,
};
use crate::frontend::vulkan::unsupported;
use crate::info::{DataType, Partitioning, ScalarType, ShaderStage};
use crate::preprocess::{Token, TokenKind};
use crate::support::{FastMap, FastSet};

#[derive(Default)]
pub(super) struct Interface {
    pub(super) all: Vec<Global>,
    pub(super) globals: FastMap<VariableId, GlobalId>,
    /// Each built-in variable that has been named, as an input and as an output.
    pub(super) built_ins: FastMap<(BuiltIn, bool), VariableId>,
    /// The lengths that redeclarations give to arrays of distances.
    pub(super) declared_lengths: FastMap<(BuiltIn, bool), u32>,
    /// For an array without a length, what its indices need. `None` once one is no constant.
    pub(super) implied_lengths: FastMap<VariableId, Option<u32>>,
    /// The members that cannot be written, of blocks that can.
    pub(super) read_only_members: FastSet<(TypeId, u32)>,
    pub(super) has_non_uniform_variables: bool,
    pub(super) ray_queries: Vec<VariableId>,
    /// Payloads, and with `true` callable data, by their locations.
    pub(super) ray_locations: FastMap<(bool, i64), VariableId>,
    pub(super) constants: Vec<(Option<String>, u32)>,
    pub(super) layouts: FastMap<(TypeId, Rules), Laid>,
    pub(super) modes: Modes,
    pub(super) needs: Needs,
    pub(super) main: Option<FunctionId>,
    /// What `layout(…) uniform;` and `layout(…) buffer;` have set.
    pub(super) defaults: [(Option<Packing>, bool); 2],
    /// The axes of the workgroup that a specialization constant has set.
    pub(super) specialized_axes: [bool; 3],
}

fn of_varying(qualifiers: &Qualifiers) -> shader::Qualifiers {
    let &Qualifiers { location, component, index, flags, .. } = qualifiers;
    shader::Qualifiers { built_in: None, location, component, index, flags }
}

impl Checker<'_> {
    pub(super) fn add_global(
        &mut self,
        name: Token,
        ty: TypeId,
        is_writable: bool,
        kind: GlobalKind,
    ) -> VariableId {
        let modifiers = if is_writable { Modifiers::empty() } else { Modifiers::CONST };
        let id = self.new_variable(name, ty, Storage::Uniform(None), modifiers);
        self.interface.globals.insert(id, self.interface.all.len());
        self.interface.all.push(Global {
            name: self.text(name).into(),
            span: name.span,
            is_used: false,
            kind,
        });
        id
    }

    /// An output or a buffer that is `precise` or `invariant` makes all code precise.
    pub(super) fn keep_exact(&mut self, qualifiers: &Qualifiers) {
        self.interface.modes.is_precise |=
            qualifiers.is_precise || qualifiers.flags.contains(VaryingFlags::INVARIANT);
    }

    /// A global with a storage qualifier, outside any block.
    pub(super) fn interface_variable(
        &mut self,
        name: Token,
        ty: TypeId,
        qualifiers: &Qualifiers,
    ) -> Result<()> {
        self.keep_exact(qualifiers);
        if self.text(name).starts_with("gl_") {
            return self.redeclare(name, ty, qualifiers.storage, qualifiers);
        }
        let invalid = |message: &str| error(name.span, message);
        let data = |this: &Self| match this.is_unsized(ty) {
            true => Err(invalid("the array needs a length")),
            false => this.tree.types.data_type(ty),
        };
        let id = match (qualifiers.storage, self.opaque_in(ty)) {
            (Written::In | Written::Out, None) => self.varying(
                name,
                ty,
                qualifiers.storage == Written::Out,
                of_varying(qualifiers),
                Vec::new(),
            )?,
            (Written::Shared, None) => {
                self.add_global(name, ty, true, GlobalKind::Workgroup(data(self)?))
            }
            (Written::TaskPayload, None) => self.add_global(
                name,
                ty,
                self.stage == ShaderStage::Amplification,
                GlobalKind::TaskPayload(data(self)?),
            ),
            (Written::Ray(storage), None) => self.ray_variable(name, ty, storage, qualifiers)?,
            (Written::Uniform, Some(opaque)) => {
                let kind = match opaque {
                    Opaque::Sampled { image, .. } | Opaque::Image(image) => {
                        DescriptorKind::Image(Image {
                            format: qualifiers.format.unwrap_or(image.format),
                            ..image
                        })
                    }
                    Opaque::Sampler => DescriptorKind::Sampler,
                    Opaque::AccelerationStructure => DescriptorKind::AccelerationStructure,
                    Opaque::RayQuery => return Err(invalid("a ray query cannot be a uniform")),
                };
                let descriptor = self.descriptor(name, ty, qualifiers, &[], kind)?;
                self.add_global(name, ty, false, GlobalKind::Descriptor(descriptor))
            }
            (Written::Uniform | Written::Buffer, None) => {
                return Err(invalid("in Vulkan, this must be a member of a block"));
            }
            _ => return Err(invalid("a variable of this type cannot have this storage")),
        };
        self.declare(name, Entity::Variable(id))
    }

    pub(super) fn varying(
        &mut self,
        name: Token,
        mut ty: TypeId,
        is_output: bool,
        qualifiers: shader::Qualifiers,
        members: Vec<shader::Qualifiers>,
    ) -> Result<VariableId> {
        // Its type follows in `finish`, once every length is known.
        let varying = Varying { is_output, ty: ScalarType::Bool.into(), qualifiers, members };
        if varying.is_arrayed(self.stage) {
            let Type::Array { element, length } = self.tree.types[ty] else {
                return Err(error(name.span, "in this stage it must be an array"));
            };
            ty = self.tree.types.array(element, self.vertices(&varying).unwrap_or(length));
        }
        Ok(self.add_global(name, ty, is_output, GlobalKind::Varying(varying)))
    }

    /// The length of an arrayed input or output, if the layouts so far tell it.
    fn vertices(&self, varying: &Varying) -> Option<u32> {
        let modes = &self.interface.modes;
        match (self.stage, varying.is_output) {
            (ShaderStage::Geometry, _) => modes.input_primitive.map(vertices_of),
            (ShaderStage::Hull, true) => modes.tessellation.control_points,
            (ShaderStage::Mesh, _) if varying.has(VaryingFlags::PER_PRIMITIVE) => {
                modes.max_primitives
            }
            (ShaderStage::Mesh, _) => modes.max_vertices,
            (ShaderStage::Pixel, _) => Some(3),
            _ => Some(MAX_PATCH_VERTICES),
        }
    }

    fn descriptor(
        &self,
        name: Token,
        ty: TypeId,
        qualifiers: &Qualifiers,
        members: &[Member],
        kind: DescriptorKind,
    ) -> Result<Descriptor> {
        let length = match self.tree.types[ty] {
            Type::Array { element, .. } if self.tree.types.innermost(ty) != element => {
                return Err(error(name.span, "Vulkan has no arrays of arrays of resources"));
            }
            Type::Array { length, .. } => Some(length),
            _ => None,
        };
        let all = || members.iter().map(|member| &member.qualifiers).chain([qualifiers]);
        if all().any(|it| it.is_volatile) {
            return Err(unsupported("a volatile buffer or image").at(name.span));
        }
        let missing = || {
            error(name.span, format!("'{}' has no binding", self.text(name)))
                .with_help("add `layout(binding = N)`")
        };
        Ok(Descriptor {
            set: qualifiers.set,
            binding: qualifiers.binding.ok_or_else(missing)?,
            length,
            kind,
            is_read_only: qualifiers.is_read_only
                || !members.is_empty() && members.iter().all(|it| it.qualifiers.is_read_only),
            is_coherent: all().any(|it| it.is_coherent),
        })
    }

    /// `Name { members } instance[length]`
    pub(super) fn block(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.check_no_modes(qualifiers)?;
        let block = self.advance();
        let members = self.members()?;
        let instance = self.is(TokenKind::Identifier).then(|| self.advance());
        let record = self.record(self.text(block), &members)?;
        let (name, ty) = (instance.unwrap_or(block), self.array_suffix(record)?);
        self.keep_exact(qualifiers);
        for (slot, member) in (0..).zip(&members) {
            self.check_no_modes(&member.qualifiers)?;
            self.keep_exact(&member.qualifiers);
            if member.qualifiers.is_read_only {
                self.interface.read_only_members.insert((record, slot));
            }
        }
        if self.text(block).starts_with("gl_") {
            return members.iter().try_for_each(|it| {
                self.redeclare(it.name, it.ty, qualifiers.storage, &it.qualifiers)
            });
        }
        let sized = &members[..members.len() - usize::from(qualifiers.storage == Written::Buffer)];
        if let Some(member) = sized.iter().find(|member| self.is_unsized(member.ty)) {
            return Err(error(
                member.name.span,
                "only the last member of a buffer can lack a length",
            ));
        }
        let id = match qualifiers.storage {
            Written::In | Written::Out => {
                let own = members.iter().map(|member| of_varying(&member.qualifiers)).collect();
                self.varying(
                    name,
                    ty,
                    qualifiers.storage == Written::Out,
                    of_varying(qualifiers),
                    own,
                )?
            }
            Written::Uniform | Written::Buffer => {
                let is_buffer = qualifiers.storage == Written::Buffer;
                // glslang ignores it there, so either layout could be the one that is meant.
                let mut all = members.iter().map(|member| &member.qualifiers).chain([qualifiers]);
                if qualifiers.packing.is_none() && all.any(|it| it.align.is_some()) {
                    return Err(error(block.span, "a block with 'align' must state its packing")
                        .with_help("add `std140` or `std430` to its layout, or remove `align`"));
                }
                let contents = self.lay_out_block(
                    self.text(block),
                    &members,
                    self.rules(qualifiers),
                    qualifiers.align,
                )?;
                let kind = match (qualifiers.is_push_constant, is_buffer) {
                    _ if qualifiers.is_shader_record => GlobalKind::ShaderRecord(contents),
                    (true, _) => GlobalKind::PushConstants(contents),
                    (_, true) => GlobalKind::Descriptor(self.descriptor(
                        name,
                        ty,
                        qualifiers,
                        &members,
                        DescriptorKind::StorageBuffer(contents),
                    )?),
                    (_, false) => GlobalKind::Descriptor(self.descriptor(
                        name,
                        ty,
                        qualifiers,
                        &members,
                        DescriptorKind::UniformBuffer(contents),
                    )?),
                };
                self.add_global(name, ty, is_buffer && !qualifiers.is_read_only, kind)
            }
            Written::Ray(storage) => self.ray_variable(name, ty, storage, qualifiers)?,
            Written::Shared => {
                return Err(unsupported("workgroup memory with an explicit layout").at(block.span));
            }
            _ => {
                return Err(error(
                    block.span,
                    "a block must be an input, an output, a uniform or a buffer",
                ));
            }
        };
        match instance {
            Some(instance) => self.declare(instance, Entity::Variable(id)),
            None => (0..)
                .zip(&members)
                .try_for_each(|(slot, member)| self.declare(member.name, Entity::Member(id, slot))),
        }
    }

    fn rules(&self, qualifiers: &Qualifiers) -> Rules {
        let is_buffer = qualifiers.storage == Written::Buffer;
        let (packing, is_row_major) = self.interface.defaults[usize::from(is_buffer)];
        let packing = match qualifiers.is_push_constant {
            true => Packing::Std430,
            false => packing.unwrap_or(if is_buffer { Packing::Std430 } else { Packing::Std140 }),
        };
        Rules {
            packing: qualifiers.packing.unwrap_or(packing),
            is_row_major: qualifiers.is_row_major.unwrap_or(is_row_major),
        }
    }

    /// Gives the arrays of the interface the lengths that the whole source implies.
    pub(super) fn finish(mut self) -> Result<Checked> {
        let mut globals =
            Vec::from_iter(self.interface.globals.iter().map(|(&id, &global)| (global, id)));
        globals.sort_unstable();
        for (global, id) in globals {
            let implied = self.interface.implied_lengths.get(&id).copied();
            let mut kind = self.interface.all[global].kind.clone();
            match &mut kind {
                GlobalKind::Varying(varying) => {
                    varying.ty = self
                        .varying_type(id, varying, implied)
                        .map_err(|it| it.at(self.tree[id].span))?
                }
                GlobalKind::Descriptor(Descriptor { length: length @ Some(0), .. }) => {
                    *length = implied.flatten().or(Some(0))
                }
                _ => {}
            }
            self.interface.all[global].kind = kind;
        }
        let Interface { all, globals, ray_queries, constants, mut modes, needs, main, .. } =
            self.interface;
        if matches!(
            self.stage,
            ShaderStage::Compute | ShaderStage::Amplification | ShaderStage::Mesh
        ) {
            modes.threads.get_or_insert([1; 3]);
        }
        if self.stage == ShaderStage::Domain {
            modes.tessellation.spacing.get_or_insert(Partitioning::Integer);
            modes.tessellation.is_clockwise.get_or_insert(false);
        }
        let shader = Shader { name: "main".into(), stage: self.stage, modes, globals: all, needs };
        Ok(Checked {
            tree: self.tree,
            operations: self.operations,
            shader,
            globals,
            ray_queries,
            main,
            constants,
        })
    }

    fn varying_type(
        &self,
        id: VariableId,
        varying: &Varying,
        implied: Option<Option<u32>>,
    ) -> Result<DataType> {
        let types = &self.tree.types;
        let (vertex, vertices) = match types[self.tree[id].ty] {
            Type::Array { element, length } if varying.is_arrayed(self.stage) => {
                (element, Some(self.vertices(varying).unwrap_or(length).max(1)))
            }
            _ => (self.tree[id].ty, None),
        };
        let vertex = match (types[vertex], implied.unwrap_or(Some(1))) {
            (Type::Array { element, length: 0 }, Some(length)) => {
                DataType::array(types.data_type(element)?, length)?
            }
            (Type::Array { length: 0, .. }, None) => {
                return Err(crate::Error::invalid(
                    "an array whose index is no constant needs a length",
                ));
            }
            _ => types.data_type(vertex)?,
        };
        vertices.map_or(Ok(vertex.clone()), |length| DataType::array(vertex, length))
    }
}
