//! Finds a template's arguments by matching its syntax against types.
//!
//! Matching only proposes arguments. What it cannot see through is left open, and the caller then
//! substitutes them and compares.

use super::functions::Callee;
use super::scopes::{Entity, Wanted};
use super::templates::{Argument, Pattern, TemplateId};
use super::{Checker, Context};
use crate::Span;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    self, BaseType, Declaration, Path, TemplateArgument, TypeName,
};
use crate::frontend::hlsl::tree::FunctionId;
use crate::frontend::hlsl::types::{Numeric, Shape, Type, TypeId};

struct Deduction<'s> {
    pattern: Pattern<'s>,
    found: Vec<Option<Argument>>,
    /// The arguments before this one were written, and are not deduced.
    explicit: usize,
    /// Whether the type in hand has given an argument.
    has_deduced: bool,
}

impl Deduction<'_> {
    fn parameter(&self, path: &Path) -> Option<usize> {
        let mut parameters = self.pattern.written.parameters.iter();
        parameters.position(|it| it.name.name == path.last.name).filter(|_| !path.is_qualified())
    }

    fn propose(&mut self, parameter: usize, argument: Argument) -> bool {
        self.has_deduced |= parameter >= self.explicit;
        *self.found[parameter].get_or_insert(argument) == argument || parameter < self.explicit
    }
}

impl<'s> Checker<'s> {
    fn deduction(&self, pattern: Pattern<'s>, explicit: &[Argument]) -> Option<Deduction<'s>> {
        let count = pattern.written.parameters.len();
        let found = (0..count).map(|position| explicit.get(position).copied()).collect();
        (explicit.len() <= count).then_some(Deduction {
            pattern,
            found,
            explicit: explicit.len(),
            has_deduced: false,
        })
    }

    /// The arguments of a specialization of a template, if what it writes after its name can be
    /// `actual`.
    pub(super) fn match_arguments(
        &mut self,
        id: TemplateId,
        pattern: Pattern<'s>,
        written: &[TemplateArgument],
        actual: &[Argument],
    ) -> Option<Vec<Argument>> {
        let mut deduction = self.deduction(pattern, &[])?;
        if !written.iter().zip(actual).all(|(&it, &actual)| self.deduce(&mut deduction, it, actual))
        {
            return None;
        }
        self.tentatively(|this| {
            let span = pattern.written.span;
            let (scope, bound) = this.bind_arguments(pattern, pattern, &deduction.found, span)?;
            let given = this.in_pattern(Pattern { scope, ..pattern }, |this| {
                written
                    .iter()
                    .map(|&it| this.template_argument(it).map(Some))
                    .collect::<Option<Vec<_>>>()
            })?;
            (this.complete_arguments(id, &given, span)? == actual).then_some(bound)
        })
    }

    pub(super) fn in_pattern<T>(
        &mut self,
        pattern: Pattern<'s>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Pattern { scope, horizon, .. } = pattern;
        self.within(Context { scope, horizon, ..self.outside_function() }, check).0
    }

    /// How many types and values the arguments are built from.
    ///
    /// Of two patterns that match the same thing, the more specialized leaves less of it to its
    /// parameters. So their sizes order patterns as C++ does, wherever C++ has an order.
    pub(super) fn size(&self, arguments: &[Argument]) -> usize {
        let sizes = arguments.iter().map(|argument| match *argument {
            Argument::Type(ty, qualifiers) => {
                self.type_size(ty).saturating_add(qualifiers.iter().count())
            }
            Argument::Value(_) => 1,
        });
        sizes.fold(0, usize::saturating_add)
    }

    fn type_size(&self, ty: TypeId) -> usize {
        let parts = match self.program.types[ty] {
            Type::Numeric(Numeric { shape: Shape::Scalar, .. }) => 0,
            Type::Numeric(Numeric { shape: Shape::Vector(_), .. }) => 2,
            Type::Numeric(_) => 3,
            Type::Array { element, .. } => self.type_size(element).saturating_add(1),
            Type::Object(object) => object
                .element
                .map_or(0, |it| self.type_size(it))
                .saturating_add(object.numbers.len()),
            // The template counts too, since a parameter can stand for it.
            _ => self
                .instances
                .get(&ty)
                .map_or(0, |origin| origin.size.saturating_add(origin.size.min(1))),
        };
        parts.saturating_add(1)
    }

    pub(super) fn bare_name(&self, argument: TemplateArgument) -> Option<Path> {
        match argument {
            TemplateArgument::Type(TypeName { specifier, dimensions }) => {
                match self.syntax[specifier].base {
                    BaseType::Named(path) if dimensions.is_empty() => Some(path),
                    _ => None,
                }
            }
            TemplateArgument::Value(value) => self.syntax.as_path(value),
        }
    }

    /// False if the two cannot match.
    fn deduce(
        &mut self,
        deduction: &mut Deduction<'s>,
        written: TemplateArgument,
        actual: Argument,
    ) -> bool {
        let (name, mut ty, qualifiers) = match (written, self.plain_argument(actual)) {
            (TemplateArgument::Type(name), Argument::Type(ty, qualifiers)) => {
                (name, ty, qualifiers)
            }
            (_, actual) => {
                let parameter = self.bare_name(written).and_then(|path| deduction.parameter(&path));
                return parameter.is_none_or(|parameter| deduction.propose(parameter, actual));
            }
        };
        for &written in &self.syntax[name.dimensions] {
            let Type::Array { element, length } = self.program.types[ty] else { return false };
            let length = Argument::Value(length.into());
            if !written.is_none_or(|it| self.deduce(deduction, TemplateArgument::Value(it), length))
            {
                return false;
            }
            ty = element;
        }
        let specifier = &self.syntax[name.specifier];
        let BaseType::Named(path) = specifier.base else { return true };
        let rest = Argument::Type(
            self.program.types.plain(ty),
            qualifiers - specifier.qualifiers.modifiers,
        );
        let parameter = deduction.parameter(&path);
        let is_dependent = path.last.name == kw::DECLTYPE
            || self.syntax[path.qualifiers].iter().any(|it| it.arguments.is_some());
        let Some(written) = path.last.arguments.filter(|_| !is_dependent) else {
            return parameter.is_none_or(|parameter| deduction.propose(parameter, rest));
        };
        let entity = match (parameter, self.instances.get(&ty).map(|origin| origin.template)) {
            (Some(parameter), Some(id)) => {
                if !deduction.propose(parameter, Argument::of_type(self.as_argument(id))) {
                    return false;
                }
                Some(Entity::Template(id))
            }
            (Some(_), None) => return false,
            (None, _) => self.tentatively(|this| {
                this.in_pattern(deduction.pattern, |this| this.resolve(&path, Wanted::Type))
            }),
        };
        let actual = entity.and_then(|entity| {
            self.alias_arguments(rest, entity, path.last.span)
                .or_else(|| Some(self.arguments_of(ty, entity)?.into_iter().map(Some).collect()))
        });
        let written = &self.syntax[written];
        let Some(actual) = actual else {
            let is_open =
                |path| deduction.parameter(&path).is_some_and(|it| it >= deduction.explicit);
            return !written.iter().any(|&it| self.bare_name(it).is_some_and(is_open));
        };
        written
            .iter()
            .zip(actual)
            .all(|(&it, actual)| actual.is_none_or(|actual| self.deduce(deduction, it, actual)))
    }

    /// If the template is an alias, those of its arguments that a type shows.
    fn alias_arguments(
        &mut self,
        actual: Argument,
        template: Entity,
        span: Span,
    ) -> Option<Vec<Option<Argument>>> {
        let Entity::Template(id) = template else { return None };
        let pattern = self.template_of(id).primary;
        let Declaration::Alias { ty, .. } = pattern.written.declaration else { return None };
        let mut deduction = self.deduction(pattern, &[])?;
        self.count_instance(span)?;
        self.nested(span, |this| this.deduce(&mut deduction, TemplateArgument::Type(ty), actual))?
            .then_some(deduction.found)
    }

    /// The arguments for which a template gives a type, or one of its bases.
    fn arguments_of(&mut self, ty: TypeId, template: Entity) -> Option<Vec<Argument>> {
        let value = |number: u32| Argument::Value(number.into());
        let types = &mut self.program.types;
        match (template, types[ty]) {
            // To DXC a vector of literals, such as `1.xx`, is no instance of `vector`.
            (Entity::Vector | Entity::Matrix, Type::Numeric(numeric))
                if !numeric.scalar.is_literal() =>
            {
                let scalar = Argument::of_type(types.reshaped(numeric, Shape::Scalar));
                match (template, numeric.shape) {
                    (Entity::Vector, Shape::Vector(length)) => Some(vec![scalar, value(length)]),
                    (Entity::Matrix, Shape::Matrix { rows, columns }) => {
                        Some(vec![scalar, value(rows), value(columns)])
                    }
                    _ => None,
                }
            }
            (Entity::Object(kind), Type::Object(object)) if kind == object.kind => Some(
                object
                    .element
                    .map(Argument::of_type)
                    .into_iter()
                    .chain(object.numbers.map(value))
                    .collect(),
            ),
            (Entity::Type { ty: own, .. }, _) => {
                self.arguments_of(ty, Entity::Template(self.instances.get(&own)?.template))
            }
            (Entity::Template(id), _) => {
                let mut bases = std::iter::successors(Some(ty), |&ty| types.record(ty)?.base);
                let instance =
                    bases.find(|ty| self.instances.get(ty).is_some_and(|it| it.template == id))?;
                Some(types.record(instance)?.arguments.clone())
            }
            _ => None,
        }
    }

    pub(super) fn function_pattern(
        &mut self,
        id: TemplateId,
    ) -> Option<(Pattern<'s>, &'s syntax::Function)> {
        let pattern = self.template_of(id).primary;
        let Declaration::Function(function) = &pattern.written.declaration else { return None };
        Some((pattern, function))
    }

    /// The instance of a function template for a call, if there is one, and the [`Self::size`] of
    /// what was deduced. Its body is not checked. `actual` may go on to the result.
    pub(super) fn deduce_function(
        &mut self,
        id: TemplateId,
        explicit: &[Argument],
        actual: &[TypeId],
    ) -> Option<(FunctionId, usize)> {
        let (pattern, function) = self.function_pattern(id)?;
        let mut deduction = self.deduction(pattern, explicit)?;
        let written = parameter_types(&self.syntax[function.parameters])
            .chain([TemplateArgument::Type(function.result)]);
        let mut exact = Vec::new();
        for (position, (written, &ty)) in written.zip(actual).enumerate() {
            self.deduce(&mut deduction, written, Argument::of_type(ty)).then_some(())?;
            if std::mem::take(&mut deduction.has_deduced) {
                exact.push((position, self.concrete_type(ty)));
            }
        }
        // Until here a literal's type is its own, so `f(T, T)` does not take an `int` and a 1.
        for argument in deduction.found.iter_mut().flatten() {
            if let Argument::Type(ty, _) = argument {
                *ty = self.concrete_type(*ty);
            }
        }
        let deduced = Vec::from_iter(deduction.found[explicit.len()..].iter().copied().flatten());
        let (span, size) = (function.name.last.span, self.size(&deduced));
        let arguments =
            self.tentatively(|this| this.complete_arguments(id, &deduction.found, span))?;
        let instance = self.function_instance(id, arguments)?;
        // What gives an argument is not converted, other than to a base.
        let (program, types) = (&self.program, &self.program.types);
        let is_exact = exact.into_iter().all(|(position, ty)| {
            program[instance].parameters.get(position).is_none_or(|&it| {
                types.same(ty, program[it].ty)
                    || types.base_distance(ty, program[it].ty).is_some()
                    || types.has_objects(ty)
            })
        });
        is_exact.then_some((instance, size))
    }

    fn function_instance(
        &mut self,
        id: TemplateId,
        arguments: Vec<Argument>,
    ) -> Option<FunctionId> {
        if let Some(&known) = self.template_of(id).functions.get(&arguments) {
            return known;
        }
        let (pattern, function) = self.function_pattern(id)?;
        let span = function.name.last.span;
        let instance = self.in_instance(pattern, &arguments, span, |this| {
            let mut signature = this.tentatively(|this| Some(this.signature(function)))?;
            signature.template_arguments.clone_from(&arguments);
            let instance = this.program.functions.push(signature);
            this.define_function(instance, function);
            Some(instance)
        })?;
        self.template_of(id).functions.insert(arguments, instance);
        instance
    }

    /// `template<> float f(float x) { … }` replaces the body of an instance.
    pub(super) fn specialize_function(&mut self, written: &'s syntax::Function) {
        let (new, name) = (self.signature(written), written.name.last);
        let Some(explicit) = self.template_arguments(&name) else { return };
        let types = Vec::from_iter(
            new.parameters.iter().map(|&it| self.program[it].ty).chain([new.result]),
        );
        let overloads = match self.find(None, name.name, Wanted::Any) {
            Some(Entity::Functions(set)) => self.overloads[set].to_vec(),
            _ => Vec::new(),
        };
        let instance = overloads.into_iter().find_map(|overload| {
            let Callee::Template(id) = overload.callee else { return None };

            let (instance, _) = self.deduce_function(id, &explicit, &types)?;
            self.has_same_parameters(&self.program[instance], &new).then_some(instance)
        });
        let Some(instance) = instance else {
            return self.error(name.span, "this specializes no function template");
        };
        let id = self.redeclare(instance, new, written);
        self.define_function(id, written);
    }
}

pub(super) fn parameter_types(
    parameters: &[syntax::Parameter],
) -> impl Iterator<Item = TemplateArgument> {
    parameters.iter().map(|parameter| {
        TemplateArgument::Type(TypeName {
            specifier: parameter.specifier,
            dimensions: parameter.declarator.dimensions,
        })
    })
}
