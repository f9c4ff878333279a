//! Finds a template's arguments by matching its syntax against types.
//!
//! Matching only proposes arguments. What it cannot see through is left open, and the caller then
//! substitutes them and compares.

use super::Checker;
use super::functions::Callee;
use super::scopes::{Entity, Wanted};
use super::templates::{Argument, Pattern, TemplateId};
use crate::frontend::hlsl::syntax::{
    self, BaseType, Declaration, Path, TemplateArgument, TypeName,
};
use crate::frontend::hlsl::tree::FunctionId;
use crate::frontend::hlsl::types::{Shape, Type, TypeId};

struct Deduction<'s> {
    pattern: Pattern<'s>,
    found: Vec<Option<Argument>>,
    /// The arguments before this one were written, and are not deduced.
    explicit: usize,
    /// Whether a parameter that has an argument keeps it, as it does against a literal.
    is_weak: bool,
}

impl Deduction<'_> {
    fn parameter(&self, path: &Path) -> Option<usize> {
        let mut parameters = self.pattern.written.parameters.iter();
        parameters.position(|it| it.name.name == path.last.name).filter(|_| !path.is_qualified())
    }

    fn propose(&mut self, parameter: usize, argument: Argument) -> bool {
        *self.found[parameter].get_or_insert(argument) == argument
            || parameter < self.explicit
            || self.is_weak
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
            is_weak: false,
        })
    }

    /// The arguments of a specialization, if what it writes after its name can be `actual`.
    pub(super) fn match_arguments(
        &mut self,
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
            let (scope, bound) =
                this.bind_arguments(pattern, pattern, &deduction.found, pattern.written.span)?;
            let matches = written.iter().zip(actual).all(|(&written, &actual)| {
                match (this.in_scope(scope, |this| this.template_argument(written)), actual) {
                    (Some(Argument::Type(first)), Argument::Type(second)) => {
                        this.program.types.same(first, second)
                    }
                    (substituted, _) => substituted == Some(actual),
                }
            });
            matches.then_some(bound)
        })
    }

    /// How much a pattern leaves open: the arguments that are just a parameter, then its parameters.
    pub(super) fn generality(
        &self,
        pattern: Pattern<'s>,
        written: &[TemplateArgument],
    ) -> (usize, usize) {
        let names_parameter =
            |path: Path| pattern.written.parameters.iter().any(|it| it.name.name == path.last.name);
        let is_open =
            |argument: &&TemplateArgument| self.bare_name(**argument).is_some_and(names_parameter);
        (written.iter().filter(is_open).count(), pattern.written.parameters.len())
    }

    fn bare_name(&self, argument: TemplateArgument) -> Option<Path> {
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
        if let Some(parameter) = self.bare_name(written).and_then(|path| deduction.parameter(&path))
        {
            let actual =
                actual.ty().map_or(actual, |ty| Argument::Type(self.program.types.plain(ty)));
            return deduction.propose(parameter, actual);
        }
        let (TemplateArgument::Type(name), Argument::Type(mut ty)) = (written, actual) else {
            return true;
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
        let BaseType::Named(path) = self.syntax[name.specifier].base else { return true };
        if let Some(parameter) = deduction.parameter(&path) {
            return deduction.propose(parameter, Argument::Type(self.program.types.plain(ty)));
        }
        let is_dependent = self.syntax[path.qualifiers].iter().any(|it| it.arguments.is_some());
        let Some(written) = path.last.arguments.filter(|_| !is_dependent) else { return true };
        let scope = deduction.pattern.scope;
        let entity =
            self.tentatively(|this| this.in_scope(scope, |this| this.resolve(&path, Wanted::Type)));
        let actual = entity.and_then(|entity| self.arguments_of(ty, entity)).unwrap_or_default();
        self.syntax[written]
            .iter()
            .zip(actual)
            .all(|(&it, actual)| self.deduce(deduction, it, actual))
    }

    /// The arguments for which a template gives a type, or one of its bases.
    fn arguments_of(&mut self, ty: TypeId, template: Entity) -> Option<Vec<Argument>> {
        let value = |number: u32| Argument::Value(number.into());
        let types = &mut self.program.types;
        match (template, types[ty]) {
            (Entity::Vector | Entity::Matrix, Type::Numeric(numeric)) => {
                let scalar = Argument::Type(types.scalar(numeric.scalar));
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
                    .map(Argument::Type)
                    .into_iter()
                    .chain(object.numbers.map(value))
                    .collect(),
            ),
            (Entity::Type { ty: own, .. }, _) => {
                self.arguments_of(ty, Entity::Template(*self.instances.get(&own)?))
            }
            (Entity::Template(id), _) => {
                let mut bases = std::iter::successors(Some(ty), |&ty| types.record(ty)?.base);
                let instance = bases.find(|ty| self.instances.get(ty) == Some(&id))?;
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

    /// The instance of a function template for a call, if there is one. Its body is not checked.
    pub(super) fn deduce_function(
        &mut self,
        id: TemplateId,
        explicit: &[Argument],
        actual: &[TypeId],
    ) -> Option<FunctionId> {
        let (pattern, function) = self.function_pattern(id)?;
        let mut deduction = self.deduction(pattern, explicit)?;
        // A literal takes the type that another argument gives its parameter.
        for is_weak in [false, true] {
            deduction.is_weak = is_weak;
            for (written, &ty) in parameter_types(&self.syntax[function.parameters]).zip(actual) {
                let concrete = self.concrete_type(ty);
                if (concrete != ty) == is_weak
                    && !self.deduce(&mut deduction, written, Argument::Type(concrete))
                {
                    return None;
                }
            }
        }
        let span = function.name.last.span;
        let arguments =
            self.tentatively(|this| this.complete_arguments(id, &deduction.found, span))?;
        if let Some(&known) = self.template_of(id).functions.get(&arguments) {
            return known;
        }
        let instance = self.in_instance(pattern, &arguments, span, |this| {
            let signature = this.tentatively(|this| Some(this.signature(function)))?;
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
        let types = Vec::from_iter(new.parameters.iter().map(|&it| self.program[it].ty));
        let overloads = match self.find(None, name.name, Wanted::Any) {
            Some(Entity::Functions(set)) => self.overloads[set].to_vec(),
            _ => Vec::new(),
        };
        let instance = overloads.into_iter().find_map(|overload| {
            let Callee::Template(id) = overload.callee else { return None };
            let by_result = [&explicit[..], &[Argument::Type(new.result)]].concat();
            let instance = self
                .deduce_function(id, &explicit, &types)
                .or_else(|| self.deduce_function(id, &by_result, &types))?;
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
