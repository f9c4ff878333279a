//! Enums.

use super::Checker;
use super::scopes::{Entity, ScopeKind};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::types::{Enum, EnumId, Numeric, Scalar, Shape, Type, TypeId};

/// An enum that states no type has the first of these that holds all its enumerators.
const UNDERLYING_TYPES: [Scalar; 4] = [Scalar::U32, Scalar::I32, Scalar::U64, Scalar::I64];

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
        let is_fixed = written.underlying.is_some() || written.is_scoped;
        let mut scalar = self.program.types.enums[id].underlying;
        let (mut next, mut values) = (0, Vec::new());
        for &(name, stated) in written.enumerators.iter().flatten() {
            let stated = stated.map(|it| self.in_scope(scope, |this| this.unevaluated(it)));
            let number = stated.and_then(|it| self.require_integer(it)).unwrap_or(next);
            // Until the closing brace each is a plain integer. Without a fixed type it has that of its value.
            if !is_fixed {
                let own = stated.and_then(|it| self.program.types.numeric(self.type_of(it)));
                scalar = own.map(|it| it.scalar).filter(|it| it.is_integer()).unwrap_or(scalar);
                scalar = if holds(scalar, number) { scalar } else { Scalar::I64 };
            }
            let value = as_scalar(number, scalar);
            let integer = self.program.types.scalar(scalar);
            self.in_scope(scope, |this| this.declare(name, Entity::Constant(value, integer)));
            next = value.integer().unwrap_or(0).wrapping_add(1);
            values.push((name, value));
        }
        if !is_fixed {
            let numbers = values.iter().filter_map(|(_, value)| value.integer());
            let holds_all = |&scalar: &Scalar| numbers.clone().all(|it| holds(scalar, it));
            let first = UNDERLYING_TYPES.into_iter().find(holds_all);
            self.program.types.enums[id].underlying = first.unwrap_or(Scalar::I64);
        }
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

fn as_scalar(number: i64, scalar: Scalar) -> Number {
    let value = Number::Integer(number);
    value.converted(Scalar::I64, scalar).unwrap_or(value)
}

fn holds(scalar: Scalar, number: i64) -> bool {
    as_scalar(number, scalar) == Number::Integer(number) && (number >= 0 || !scalar.is_unsigned())
}
