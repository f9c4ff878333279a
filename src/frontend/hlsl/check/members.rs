//! Members, swizzles and subscripts.

use smallvec::smallvec;

use super::Checker;
use super::scopes::{Entity, Wanted};
use crate::Span;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{self, ExprKind as Written, Path, Segment};
use crate::frontend::hlsl::tree::{Category, Components, Effects, ExprId, ExprKind};
use crate::frontend::hlsl::types::{
    Access, Numeric, Object, ObjectKind, Scalar, Shape, Type, TypeId,
};
use crate::info::ResourceKind;
use crate::support::wire;

impl Checker<'_> {
    pub(super) fn member_access(&mut self, base: ExprId, name: &Path) -> ExprId {
        let (base, span) = (self.contents(base), name.last.span);
        let length = match self.program.types[self.type_of(base)] {
            Type::Error => return base,
            Type::Numeric(numeric) => return self.swizzle(base, numeric, name.last),
            Type::Record(_) => {
                return match self.find_member(base, name) {
                    Some(Entity::Field { record, index }) => {
                        self.field_access(base, record, index, span)
                    }
                    Some(entity) => {
                        let value = self.entity_value(entity, name);
                        // A static member needs no object, but that is still evaluated.
                        match self.program[base].effects {
                            Effects::Calls | Effects::Assigns => self.comma(base, value, span),
                            _ => value,
                        }
                    }
                    None => self.error_expr(span),
                };
            }
            Type::Array { length, .. } if self.options.version == HlslVersion::V2016 => {
                Some(length)
            }
            Type::Object(object) if object.kind.is_patch() => Some(object.numbers[0]),
            _ => None,
        };
        match length.filter(|_| name.last.name == kw::LENGTH) {
            Some(length) => self.add_value(
                ExprKind::Constant(Number::Integer(length.into())),
                self.program.types.int,
                span,
            ),
            None => {
                let message = format!(
                    "no member named '{}' in '{}'",
                    self.text(name.last.name),
                    self.spelled(self.type_of(base))
                );
                self.invalid(span, message)
            }
        }
    }

    /// The struct in a `ConstantBuffer` or a `TextureBuffer`. Anything else stays as it is.
    pub(super) fn contents(&mut self, base: ExprId) -> ExprId {
        match self.buffer_struct(self.type_of(base)) {
            Some(ty) => self.program.add_expr(
                ExprKind::Contents(base),
                ty,
                Category::ConstPlace,
                self.program[base].span,
            ),
            None => base,
        }
    }

    pub(super) fn buffer_struct(&self, ty: TypeId) -> Option<TypeId> {
        use ResourceKind::{ConstantBuffer, TextureBuffer};
        let object = self.program.types.object(ty)?;
        object
            .element
            .filter(|_| matches!(object.kind, ObjectKind::View(ConstantBuffer | TextureBuffer, _)))
    }

    /// An unknown name is reported.
    pub(super) fn find_member(&mut self, base: ExprId, name: &Path) -> Option<Entity> {
        let Segment { name: symbol, span, .. } = name.last;
        let mut scope = self.member_scope(self.type_of(base), span)?;
        if let Some(first) = self.syntax[name.qualifiers].first() {
            // `object.Base::member` looks for the base among the object's names first.
            let is_own = self.find_in(scope, first.name, Wanted::Type).is_some();
            let start =
                if is_own && first.arguments.is_none() { scope } else { self.context.scope };
            scope = self.in_scope(start, |this| this.qualifier_scope(name))??;
        }
        let found = self.find_in(scope, symbol, Wanted::Any);
        if found.is_none() {
            self.unknown_name(Some(scope), symbol, span, Wanted::Any);
        }
        found
    }

    /// The part of a struct that is one of its bases or of its anonymous members.
    pub(super) fn base_part(&mut self, mut value: ExprId, part: TypeId) -> ExprId {
        let node = self.program[value];
        let Some(path) = self.path_to_part(node.ty, part).or(self.is_error(node.ty).then(Vec::new))
        else {
            let message =
                format!("'{}' is not a base of '{}'", self.spelled(part), self.spelled(node.ty));
            return self.invalid(node.span, message);
        };
        for (slot, ty) in path.into_iter().rev() {
            value = self.program.add_expr(
                ExprKind::Member { base: value, slot },
                ty,
                node.category,
                node.span,
            );
        }
        value
    }

    /// The slots that lead to such a part, the innermost first.
    fn path_to_part(&self, whole: TypeId, part: TypeId) -> Option<Vec<(u32, TypeId)>> {
        if whole == part {
            return Some(Vec::new());
        }
        let record = self.program.types.record(whole)?;
        let anonymous = record.fields.iter().filter(|field| field.name == kw::EMPTY);
        record
            .base
            .map(|base| (0, base))
            .into_iter()
            .chain(anonymous.map(|it| (it.slot, it.ty)))
            .find_map(|step| {
                let mut path = self.path_to_part(step.1, part)?;
                path.push(step);
                Some(path)
            })
    }

    pub(super) fn field_access(
        &mut self,
        object: ExprId,
        record: TypeId,
        index: usize,
        span: Span,
    ) -> ExprId {
        let base = self.base_part(object, record);
        let record = self.program.types.record(self.type_of(base));
        let Some((record, field)) =
            record.and_then(|record| Some((record, record.fields.get(index)?)))
        else {
            return self.error_expr(span);
        };
        let (slot, bits, ty, category) =
            (field.slot, field.bits, field.ty, self.program[base].category);
        let slot_type = record.slots.get(wire::index(slot)).copied().unwrap_or(ty);
        let member =
            self.program.add_expr(ExprKind::Member { base, slot }, slot_type, category, span);
        bits.map_or(member, |bits| {
            self.program.add_expr(ExprKind::BitField { slot: member, bits }, ty, category, span)
        })
    }

    /// `(float2)v` is `v.xy`, which can be assigned.
    pub(super) fn leading_components(&mut self, vector: ExprId, to: TypeId) -> Option<ExprId> {
        let (node, types) = (self.program[vector], &self.program.types);
        let (Type::Numeric(source), Type::Numeric(target)) = (types[node.ty], types[to]) else {
            return None;
        };
        let is_prefix = source.scalar == target.scalar
            && !source.shape.is_matrix()
            && !target.shape.is_matrix()
            && target.shape.count() < source.shape.count();
        let components = vector_components(
            "xyz".get(..wire::index(target.shape.count())).filter(|_| is_prefix)?,
            source.shape.count(),
        )?;
        Some(self.program.add_expr(
            ExprKind::Swizzle { base: vector, components },
            to,
            node.category,
            node.span,
        ))
    }

    fn swizzle(&mut self, base: ExprId, numeric: Numeric, name: Segment) -> ExprId {
        let letters = self.text(name.name);
        let components = match numeric.shape {
            Shape::Matrix { rows, columns } => matrix_components(letters, rows, columns),
            shape => vector_components(letters, shape.count()),
        };
        let Some(components) = components else {
            let message =
                format!("'{letters}' is not a swizzle of '{}'", self.spelled(self.type_of(base)));
            return self.invalid(name.span, message);
        };
        if numeric.shape == Shape::Scalar && components.len() == 1 {
            return base;
        }
        let shape = Shape::of_length(components.len());
        let numeric = Numeric { scalar: numeric.scalar.within_new(shape), ..numeric };
        let ty = self.program.types.reshaped(numeric, shape);
        let category =
            if components.has_repeats() { Category::Value } else { self.program[base].category };
        self.program.add_expr(ExprKind::Swizzle { base, components }, ty, category, name.span)
    }

    pub(super) fn subscript(
        &mut self,
        base: syntax::ExprId,
        index: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let syntax = self.syntax;
        let base = if let Written::Index(member, level) = syntax[base].kind
            && let Written::Member(view, name) = syntax[member].kind
            && let name = &syntax.path(name, syntax[member].span)
            && matches!(name.last.name, kw::MIPS | kw::SAMPLE)
        {
            let (view, level) = (self.expr(view), self.expr(level));
            match self.program.types.object(self.type_of(view)) {
                Some(object) if has_levels(object.kind, name.last) => {
                    let (level, index) =
                        (self.subscript_value(level, self.program.types.uint), self.expr(index));
                    return self.texel(view, object, index, Some(level), span);
                }
                _ => {
                    let member = self.member_access(view, name);
                    self.index(member, level, syntax[base].span)
                }
            }
        } else {
            self.accessed(base)
        };
        let index = self.expr(index);
        self.index(base, index, span)
    }

    /// What stands before a `.` or a `[`. DXC does not check a constant index there, so one that is
    /// out of bounds is an error only if it is left in the code.
    pub(super) fn accessed(&mut self, id: syntax::ExprId) -> ExprId {
        let syntax::Expr { kind: Written::Index(base, index), span } = self.syntax[id] else {
            return self.expr(id);
        };
        self.nested(span, |this| this.subscript(base, index, span))
            .unwrap_or_else(|| self.error_expr(span))
    }

    /// DXC checks a patch's index only in the code that is left, too.
    pub(super) fn require_in_bounds(&mut self, element: ExprId) -> ExprId {
        if let ExprKind::Index { base, index } = self.program[element].kind
            && let Some(message) = self.program.bounds_error(base, index)
            && self.context.is_reachable
            && !self.context.is_unevaluated
            && self.object_kind(self.type_of(base)).is_none()
        {
            return self.invalid(self.program[element].span, message);
        }
        element
    }

    fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        if self.has_error(&[base, index]) {
            return self.error_expr(span);
        }
        let base = self.characters_of(base);
        let (base, types) = (self.contents(base), &mut self.program.types);
        let (whole, mut category) =
            (self.program.exprs[base].ty, self.program.exprs[base].category);
        let ty = match types[whole] {
            Type::Array { element, .. } => element,
            Type::Numeric(vector @ Numeric { shape: Shape::Vector(_), .. }) => {
                types.reshaped(vector, Shape::Scalar)
            }
            Type::Numeric(matrix @ Numeric { shape: Shape::Matrix { columns, .. }, .. }) => {
                types.reshaped(matrix, Shape::Vector(columns))
            }
            Type::Record(_) => {
                return self.call_operator(base, kw::INDEX_OPERATOR, smallvec![index], span);
            }
            Type::Object(object) => match (object.kind, object.element) {
                (kind, _) if kind.subscript_length().is_some() => {
                    return self.texel(base, object, index, None, span);
                }
                (ObjectKind::View(ResourceKind::StructuredBuffer, access), Some(element))
                    if !matches!(access, Access::Append | Access::Consume) =>
                {
                    let array = types.array(element, 0);
                    let contents = self.program.add_expr(
                        ExprKind::Contents(base),
                        array,
                        category_of(access),
                        span,
                    );
                    return self.index(contents, index, span);
                }
                (ObjectKind::Heap { is_sampler }, _) => {
                    types.intern(Type::Object(Object::new(ObjectKind::Descriptor { is_sampler })))
                }
                (kind, Some(element)) if kind.is_patch() => {
                    category = Category::ConstPlace;
                    element
                }
                _ => {
                    let name = Segment { name: kw::INDEX_OPERATOR, span, arguments: None };
                    return self.call_built_in_method(base, object, &name, smallvec![index]);
                }
            },
            _ => return self.invalid(span, format!("'{}' cannot be indexed", self.spelled(whole))),
        };
        let index = self.index_value(index);
        self.program.add_expr(ExprKind::Index { base, index }, ty, category, span)
    }

    /// An `int` or a `uint`.
    fn index_value(&mut self, index: ExprId) -> ExprId {
        let types = &self.program.types;
        let scalar = types.numeric(self.type_of(index)).map(|numeric| numeric.scalar);
        let is_signed = matches!(scalar, Some(Scalar::I32 | Scalar::LiteralInt));
        self.subscript_value(index, if is_signed { types.int } else { types.uint })
    }

    /// Unlike an argument, a subscript is neither truncated nor splatted.
    fn subscript_value(&mut self, index: ExprId, wanted: TypeId) -> ExprId {
        let (given, types) = (self.type_of(index), &self.program.types);
        let count = |ty| types.numeric(ty).map(|numeric| numeric.shape.count());
        if count(given).is_none() || count(given) == count(wanted) {
            return self.convert(index, wanted);
        }
        let (given, wanted) = (self.spelled(given), self.spelled(wanted));
        let message = format!("the index must be like a '{wanted}', and this is '{given}'");
        self.invalid(self.program[index].span, message)
    }

    fn texel(
        &mut self,
        view: ExprId,
        object: Object,
        coordinates: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        let (ObjectKind::View(_, access), Some(length), Some(ty)) =
            (object.kind, object.kind.subscript_length(), object.element)
        else {
            return self.error_expr(span);
        };
        let wanted = self.program.types.vector(Scalar::U32, length);
        let coordinates = self.subscript_value(coordinates, wanted);
        self.program.add_expr(
            ExprKind::Texel { view, coordinates, level },
            ty,
            category_of(access),
            span,
        )
    }
}

fn category_of(access: Access) -> Category {
    if access == Access::Read { Category::ConstPlace } else { Category::Place }
}

/// Whether a texture has `.mips` or `.sample`, whichever the name is.
fn has_levels(kind: ObjectKind, name: Segment) -> bool {
    match kind {
        ObjectKind::View(shape, _) if name.name == kw::SAMPLE => shape.is_multisampled(),
        ObjectKind::View(shape, Access::Read) => {
            kind.subscript_length().is_some()
                && !shape.is_multisampled()
                && shape != ResourceKind::TypedBuffer
        }
        _ => false,
    }
}

/// A long vector has no swizzles.
fn vector_components(letters: &str, length: u32) -> Option<Components> {
    [b"xyzw", b"rgba"].iter().filter(|_| length <= 4).find_map(|set| {
        letters.bytes().try_fold(Components::default(), |all, letter| {
            all.with((0..4).find(|&at| set[usize::from(at)] == letter && u32::from(at) < length)?)
        })
    })
}

/// `_m01_m10` counts from 0, and `_12_21` from 1.
fn matrix_components(letters: &str, rows: u32, columns: u32) -> Option<Components> {
    let (prefix, first) = if letters.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
    letters.strip_prefix(prefix)?.split(prefix).try_fold(Components::default(), |all, digits| {
        let &[row, column] = digits.as_bytes() else { return None };
        let [row, column] = [row.checked_sub(first)?, column.checked_sub(first)?].map(u32::from);
        all.with(
            u8::try_from(row * columns + column).ok().filter(|_| row < rows && column < columns)?,
        )
    })
}
