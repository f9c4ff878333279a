//! GLSL's part of the lowering: its globals, and its [`Operation`]s.

use std::cell::RefCell;

use spirv::{GlslStd450Op as Std, Op};

use super::Checked;
use super::operation::{Operation, Part, Read, Texture};
use crate::builder::high::{Body, Expr};
use crate::builder::{Binary, Compare};
use crate::frontend::hlsl::lower::{Dialect, Foreign, Lowerer, Place, Reach, Value};
use crate::frontend::hlsl::tree::{self, ExprId, FunctionId, VariableId};
use crate::frontend::hlsl::types::TypeId;
use crate::frontend::hlsl::{self, interface::Interface};
use crate::frontend::vulkan::images::Access;
use crate::frontend::vulkan::invocation::Invocation;
use crate::frontend::vulkan::pointers::{Pointer, clamped};
use crate::frontend::vulkan::stage_io::Interpolant;
use crate::frontend::vulkan::{float, math, scalar_of, scalars, uint};
use crate::info::{DataType, ScalarType, ShaderModel};
use crate::support::FastMap;
use crate::{Error, Result};

pub(super) fn entry(
    invocation: &Invocation<'_, '_>,
    checked: &Checked,
    main: FunctionId,
    reach: &Reach,
) -> Result<()> {
    let glsl = Glsl {
        f: invocation.f,
        invocation,
        checked,
        pointers: RefCell::default(),
        globals: RefCell::default(),
    };
    // A ray query is made once, where every use can reach it.
    for &query in
        checked.ray_queries.iter().filter(|&query| reach.globals.binary_search(query).is_ok())
    {
        invocation.set_location(checked.tree[query].span);
        glsl.globals.borrow_mut().insert(query, glsl.keep(invocation.new_ray_query()));
    }
    let (options, interface) = (hlsl::Options::new(ShaderModel::new(6, 0)), Interface::default());
    let mut lowerer =
        Lowerer::new(invocation.f, &checked.tree, &options, &interface).with_dialect(&glsl);
    lowerer.describe_globals();
    lowerer.initialize_statics(reach)?;
    lowerer.describe_function(main);
    invocation.set_location(checked.tree[main].span);
    lowerer.inline(main, None, Vec::new()).map(drop)
}

struct Glsl<'a, 'm> {
    f: &'a Body<'m>,
    invocation: &'a Invocation<'a, 'm>,
    checked: &'a Checked,
    /// What each [`Foreign`] place stands for.
    pointers: RefCell<Vec<Pointer>>,
    globals: RefCell<FastMap<VariableId, Foreign>>,
}

/// An argument that has been evaluated.
struct Argument {
    place: Place,
    ty: TypeId,
}

impl Dialect for Glsl<'_, '_> {
    fn global(&self, variable: VariableId) -> Result<Foreign> {
        if let Some(&known) = self.globals.borrow().get(&variable) {
            return Ok(known);
        }
        let global = self.checked.globals.get(&variable).ok_or_else(|| misuse("a global"))?;
        let place = self.keep(self.invocation.global(*global)?);
        self.globals.borrow_mut().insert(variable, place);
        Ok(place)
    }

    fn element(&self, whole: Foreign, index: Expr) -> Result<Foreign> {
        Ok(self.keep(self.invocation.element(&self.pointer(whole), index)?))
    }

    fn swizzled(&self, vector: Foreign, positions: &[u32]) -> Result<Foreign> {
        Ok(self.keep(self.invocation.swizzled(&self.pointer(vector), positions)?))
    }

    fn load(&self, place: Foreign) -> Result<Expr> {
        self.invocation.load(&self.pointer(place))
    }

    fn store(&self, place: Foreign, value: Expr) -> Result<()> {
        self.invocation.store(&self.pointer(place), value)
    }

    fn evaluate(
        &self,
        lowerer: &mut Lowerer<'_, '_>,
        id: u32,
        arguments: &[ExprId],
        node: &tree::Expr,
    ) -> Result<Place> {
        let mut evaluated = Vec::with_capacity(arguments.len());
        for (position, &argument) in arguments.iter().enumerate() {
            let place = match self.checked.by_place(id, position) {
                true => lowerer.place(argument)?,
                false => Place::Value(lowerer.value(argument)?),
            };
            evaluated.push(Argument { place, ty: self.checked.tree[argument].ty });
        }
        self.invocation.set_location(node.span);
        self.perform(lowerer, self.checked.operations[id as usize].0, &evaluated, node.ty)
    }
}

impl Checked {
    /// Whether an operation takes an argument as a place, and not as its value.
    fn by_place(&self, id: u32, position: usize) -> bool {
        self.operations[id as usize]
            .1
            .checked_shr(u32::try_from(position).unwrap_or(u32::MAX))
            .unwrap_or(0)
            & 1
            != 0
    }
}

/// The checker lets no such program through.
fn misuse(wanted: &str) -> Error {
    Error::invalid(format!("{wanted} is needed here"))
}

impl Glsl<'_, '_> {
    fn keep(&self, pointer: Pointer) -> Foreign {
        let mut pointers = self.pointers.borrow_mut();
        pointers.push(pointer);
        Foreign(pointers.len() - 1)
    }

    fn pointer(&self, place: Foreign) -> Pointer {
        self.pointers.borrow()[place.0].clone()
    }

    /// It is kept out of [`evaluate`](Dialect::evaluate), whose frames pile up.
    #[inline(never)]
    fn perform(
        &self,
        lowerer: &mut Lowerer<'_, '_>,
        operation: Operation,
        arguments: &[Argument],
        ty: TypeId,
    ) -> Result<Place> {
        let (f, types) = (self.f, &self.checked.tree.types);
        // In order, the arguments that are values, and those that are places of the interface.
        let values = arguments.iter().filter_map(|argument| match argument.place {
            Place::Value(Value::Data(value)) => Some(value),
            _ => None,
        });
        let pointers = arguments.iter().filter_map(|argument| match argument.place {
            Place::Foreign(place) => Some(self.pointer(place)),
            _ => None,
        });
        let (values, pointers) = (Vec::from_iter(values), Vec::from_iter(pointers));
        let scalar = types.numeric(ty).map(|numeric| numeric.scalar.lowered());
        let mut output = |from_end: usize, value: Expr| {
            let Argument { place, ty } =
                arguments.iter().nth_back(from_end).ok_or_else(|| misuse("an output"))?;
            let wanted =
                types.numeric(*ty).map_or(ScalarType::U32, |numeric| numeric.scalar.lowered());
            lowerer.store(place, Value::Data(f.convert(value, wanted)), *ty)
        };
        let halves = |both| [0, 1].map(|at| f.index(both, uint(at)));
        let result = match (operation, &pointers[..]) {
            (Operation::NonUniform, [pointer]) => {
                return Ok(Place::Foreign(self.keep(pointer.clone().non_uniform())));
            }
            (Operation::Combine, [image, sampler]) => {
                let combined =
                    Pointer::SampledImage { image: image.image()?, sampler: sampler.sampler()? };
                return Ok(Place::Foreign(self.keep(combined)));
            }
            (Operation::StandardWithOutput(function), _) => {
                let [first, second] = halves(math::call(f, function, &values)?);
                output(0, second).map(|()| Some(first))?
            }
            (Operation::CoreWithOutputs(op), _) => {
                let [first, second] =
                    halves(self.invocation.operation(op, ScalarType::U32, &values)?);
                match scalar {
                    Some(_) => output(0, second).map(|()| Some(first))?,
                    None => output(1, second).and(output(0, first)).map(|()| None)?,
                }
            }
            (Operation::Texture(texture), [image, ..]) => match self
                .read_texels(texture, image, &values)?
            {
                (texel, Some(code)) => {
                    let after =
                        texture.parts.iter().flatten().rev().position(|&part| part == Part::Texel);
                    output(after.unwrap_or(0), texel).map(|()| Some(code))?
                }
                (texel, None) => Some(texel),
            },
            (Operation::Update(op), _) => {
                let (Some(target), &[operand]) = (arguments.first(), &values[..]) else {
                    return Err(misuse("a variable"));
                };
                let old = lowerer.load(&target.place, ty)?.data()?;
                let scalar = scalar_of(f, old);
                let new =
                    f.convert(self.invocation.operation(op, scalar, &[old, operand])?, scalar);
                lowerer.store(&target.place, Value::Data(new), ty).map(|()| Some(new))?
            }
            (_, []) => self.on_values(operation, &values, ty)?,
            _ => self.on_resources(operation, &pointers, &values)?,
        };
        Ok(Place::Value(match (result, scalar) {
            (Some(value), Some(scalar)) if scalar_of(f, value) != scalar => {
                Value::Data(f.convert(value, scalar))
            }
            (Some(value), Some(_)) => Value::Data(value),
            _ => Value::Void,
        }))
    }

    fn on_values(&self, operation: Operation, values: &[Expr], ty: TypeId) -> Result<Option<Expr>> {
        let (f, invocation, types) = (self.f, self.invocation, &self.checked.tree.types);
        Ok(Some(match (operation, values) {
            (Operation::Standard(function), _) => math::call(f, function, values)?,
            (Operation::Core(op), _) => {
                let scalar =
                    types.numeric(ty).map_or(ScalarType::U32, |numeric| numeric.scalar.lowered());
                invocation.operation(op, scalar, values)?
            }
            (Operation::Pick, &[if_false, if_true, condition]) => {
                f.select(condition, if_true, if_false)
            }
            (Operation::Equal, &[left, right]) => self.equal(left, right),
            (Operation::Matrix, &[source]) => self.matrix(source, &types.data_type(ty)?),
            (Operation::Clamp(last), &[index]) => clamped(f, index, last),
            (Operation::NonUniform, &[value]) if !scalar_of(f, value).is_float() => {
                f.non_uniform(value)
            }
            (Operation::NonUniform, &[value]) => value,
            (Operation::Subgroup(op, extent), _) => invocation.subgroup(op, extent, values)?,
            (Operation::QuadSwap(direction), &[value]) => {
                invocation.subgroup(Op::GroupNonUniformQuadSwap, None, &[value, uint(direction)])?
            }
            (Operation::ReportHit, &[t, kind]) => invocation.report_hit(t, kind)?,
            (Operation::IsHelper, _) => invocation.is_helper(),
            _ => return self.act(operation, values).map(|()| None),
        }))
    }

    fn act(&self, operation: Operation, values: &[Expr]) -> Result<()> {
        let (f, invocation) = (self.f, self.invocation);
        match (operation, values) {
            (Operation::Barrier { syncs_group, fence }, _) => {
                invocation.barrier(syncs_group, fence)
            }
            (Operation::EmitVertex, _) => invocation.emit_vertex()?,
            (Operation::EndPrimitive, _) => f.restart_strip(0),
            (Operation::SetMeshOutputs, &[vertices, primitives]) => {
                invocation.set_mesh_outputs([vertices, primitives])
            }
            (Operation::EmitMeshTasks, &[x, y, z]) => invocation.emit_mesh_tasks([x, y, z])?,
            (Operation::EndHit { is_accepted }, _) => invocation.end_hit(is_accepted),
            (Operation::Drop, _) => {}
            (Operation::Kill, _) => invocation.kill(),
            (Operation::Demote, _) => f.discard(),
            (Operation::CountIteration, _) => invocation.count_iteration(),
            (Operation::Interpolate(_), _) => return Err(misuse("an input")),
            _ => return Err(misuse("a member of a buffer, a shared variable or a resource")),
        }
        Ok(())
    }

    fn on_resources(
        &self,
        operation: Operation,
        pointers: &[Pointer],
        values: &[Expr],
    ) -> Result<Option<Expr>> {
        let invocation = self.invocation;
        Ok(Some(match (operation, pointers, values) {
            (Operation::Length, [array], _) => invocation.array_length(array)?,
            (Operation::ImageSize, [image], _) => {
                invocation.image_size(image, values.first().copied())?
            }
            (Operation::ImageLevels, [image], _) => invocation.image_levels(image)?,
            (Operation::ImageSamples, [image], _) => invocation.image_samples(image)?,
            (Operation::LevelOfDetail { compares }, [image], &[at]) => {
                invocation.level_of_detail(image, at, compares)?
            }
            (Operation::ImageStore, [image], &[at, ref sample @ .., texel]) => {
                return invocation
                    .write_texel(image, at, texel, sample.first().copied())
                    .map(|()| None);
            }
            (Operation::Atomic { op, is_texel: true }, [image], &[at, ref rest @ ..]) => {
                let atomic = Operation::Atomic { op, is_texel: false };
                return self.on_resources(atomic, &[invocation.texel(image, at)?], rest);
            }
            (Operation::Atomic { op: Some(op), .. }, [place], &[value]) => {
                invocation.atomic(op, place, value)?
            }
            (Operation::Atomic { op: None, .. }, [place], &[expected, new]) => {
                invocation.compare_exchange(place, expected, new)?
            }
            (Operation::Interpolate(function), [input], _) => invocation.interpolate(
                input,
                match (function, values) {
                    (Std::InterpolateAtSample, &[sample]) => Interpolant::Sample(sample),
                    (Std::InterpolateAtOffset, &[offset]) => Interpolant::Offset(offset),
                    _ => Interpolant::Centroid,
                },
            )?,
            (Operation::InitializeQuery, [query, scene], _) => {
                return invocation.initialize_query(query, scene, values).map(|()| None);
            }
            (Operation::TraceRay, [scene, payload], _) => {
                return invocation.trace_ray(scene, values, payload).map(|()| None);
            }
            (Operation::CallShader, [data], &[index]) => {
                return invocation.call_shader(index, data).map(|()| None);
            }
            (Operation::Query(op), [query], _) => {
                invocation.query(op, query, values.first().copied())?
            }
            _ => return Err(misuse("another kind of resource")),
        }))
    }

    fn equal(&self, left: Expr, right: Expr) -> Expr {
        let f = self.f;
        let pairs = f.scalars(left).into_iter().zip(f.scalars(right));
        let types = if f.has_failed() { Vec::new() } else { scalars(&f.type_of(left)) };
        pairs.zip(types).fold(true.into(), |all, ((left, right), scalar)| {
            let [left, right] = [left, right].map(|value| f.from_scalars(scalar, &[value]));
            f.binary(Binary::And, all, f.compare(Compare::Eq, left, right))
        })
    }

    fn matrix(&self, source: Expr, ty: &DataType) -> Expr {
        let (f, from) = (self.f, self.f.type_of(source));
        let DataType::Matrix(matrix) = ty else { return source };
        let cells =
            (0..matrix.rows).flat_map(|column| (0..matrix.columns).map(move |row| (column, row)));
        let cells = cells.map(|(column, row)| match &from {
            DataType::Matrix(from) if column < from.rows && row < from.columns => {
                f.index(f.index(source, uint(column)), uint(row))
            }
            DataType::Scalar(_) if column == row => source,
            _ => Expr::float(matrix.scalar, (column == row).into()),
        });
        f.construct(ty, Vec::from_iter(cells))
    }

    /// Returns the texel, and a sparse function's code.
    fn read_texels(
        &self,
        texture: Texture,
        image: &Pointer,
        values: &[Expr],
    ) -> Result<(Expr, Option<Expr>)> {
        let (f, invocation, mut values) = (self.f, self.invocation, values.iter().copied());
        let ty = invocation.image_type(image.image()?)?;
        let is_attachment = ty.dim == spirv::Dim::DimSubpassData;
        let mut next = || values.next().ok_or_else(|| misuse("another argument"));
        let mut at = if is_attachment { f.vector([uint(0); 2]) } else { next()? };
        let mut access = Access { is_projective: texture.is_projective, ..Access::default() };
        access.compare = texture.reference.map(|component| f.index(at, uint(component)));
        if texture.is_projective {
            let last = f.type_of(at).scalar_count() - 1;
            at = f.shuffle(at, &Vec::from_iter((0..ty.coordinates()).chain([last])));
        }
        let mut channel = 0;
        for &part in texture.parts.iter().flatten() {
            match part {
                Part::Compare => access.compare = Some(next()?),
                Part::Bias => access.bias = Some(next()?),
                Part::Level => access.level = Some(next()?),
                Part::Gradient if access.gradients.is_none() => {
                    access.gradients = Some([next()?, next()?])
                }
                Part::Gradient => {}
                Part::Offset => access.offset = Some(next()?),
                Part::Offsets => access.offsets = Some(next()?),
                Part::Sample => access.sample = Some(next()?),
                Part::MinLevel => access.min_level = Some(next()?),
                Part::Channel => {
                    let known = f.integer_value(next()?).and_then(|it| u32::try_from(it).ok());
                    channel = known
                        .filter(|&it| it < 4)
                        .ok_or_else(|| misuse("a constant from 0 to 3"))?;
                }
                Part::Texel => access.residency = Some(f.variable(ScalarType::Bool)),
            }
        }
        let texel = match texture.read {
            Read::Sample => invocation.sample(image, at, access)?,
            Read::SampleFirstLevel => {
                invocation.sample(image, at, Access { level: Some(float(0.0)), ..access })?
            }
            Read::Fetch => invocation.read_texel(image, at, access)?,
            Read::Gather => invocation.gather(image, at, channel, access)?,
        };
        Ok((texel, access.residency.map(|is_resident| f.load(is_resident))))
    }
}
