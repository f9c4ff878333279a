//! Enums.

use super::Checker;
use super::scopes::{Entity, ScopeKind};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::types::{Enum, EnumId, Numeric, Scalar, Shape, Type, TypeId};

impl Checker<'_> {
    pub(super) fn enumeration(&mut self, written: &syntax::Enum) -> TypeId {
        let name = written.name.map(|path| path.last);
        let is_reference =
            written.enumerators.is_none() && written.underlying.is_none() && !written.is_scoped;
        if let Some(path) = written.name.filter(|_| is_reference) {
            return self.path_type(&path).0;
        }
        let earlier = name.and_then(|name| self.tags.get(&(self.owner(), name.name)).copied());
        let ty = earlier.unwrap_or_else(|| {
            let underlying = written.underlying.map_or(Scalar::I32, |it| self.underlying_type(it));
            let spelled = name.map_or("(anonymous enum)".into(), |name| self.qualified(name.name));
            let id = self.program.types.enums.push(Enum {
                name: spelled,
                underlying,
                is_scoped: written.is_scoped,
                enumerators: Vec::new(),
                is_unsigned_in_memory: false,
            });
            let ty = self.program.types.intern(Type::Enum(id));
            name.into_iter().for_each(|name| self.declare_tag(name, ty));
            ty
        });
        match (self.program.types[ty], &written.enumerators) {
            (Type::Enum(_), None) => {}
            (Type::Enum(id), Some(_)) if !self.member_scopes.contains_key(&ty) => {
                self.enumerators(ty, id, written)
            }
            _ => self.error(written.span, format!("redefinition of '{}'", self.spelled(ty))),
        }
        ty
    }

    fn underlying_type(&mut self, specifier: syntax::SpecifierId) -> Scalar {
        let ty = self.specifier(specifier).ty;
        match self.program.types[ty] {
            Type::Numeric(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => {
                return scalar;
            }
            Type::Error => {}
            _ => self.error(
                self.syntax[specifier].span,
                "the underlying type of an enum must be an integer",
            ),
        }
        Scalar::I32
    }

    fn enumerators(&mut self, ty: TypeId, id: EnumId, written: &syntax::Enum) {
        let scope =
            self.add_named_scope(self.context.scope, ScopeKind::Members(ty), &self.spelled(ty));
        self.member_scopes.insert(ty, scope);
        let underlying = self.program.types.enums[id].underlying;
        // Until the closing brace they are plain integers, so that those of a scoped enum combine.
        let integer = self.program.types.scalar(underlying);
        let (mut next, mut values, mut has_negative) = (0, Vec::new(), false);
        for &(name, value) in written.enumerators.iter().flatten() {
            let value =
                value.and_then(|value| self.in_scope(scope, |this| this.integer_constant(value)));
            has_negative |= value.is_some_and(|value| value < 0);
            let value = Number::Integer(value.unwrap_or(next));
            let value = value.converted(Scalar::I64, underlying).unwrap_or(value);
            self.in_scope(scope, |this| this.declare(name, Entity::Constant(value, integer)));
            next = value.integer().unwrap_or(0).wrapping_add(1);
            values.push((name, value));
        }
        self.program.types.enums[id].is_unsigned_in_memory =
            written.underlying.is_none() && !written.is_scoped && !has_negative;
        for (name, value) in values {
            let number = value.integer().unwrap_or(0);
            self.program.types.enums[id].enumerators.push((name.name, number));
            self.define(scope, name.name, Entity::Constant(value, ty));
            if !written.is_scoped {
                self.declare(name, Entity::Constant(value, ty));
            }
        }
    }
}
