//! Declarations of functions, and when their bodies are checked.

use smallvec::SmallVec;

use super::modifiers::Declared;
use super::scopes::{Entity, Import, OverloadsId, ScopeId, ScopeKind};
use super::templates::TemplateId;
use super::{Checker, Context, error};
use crate::Diagnostic;
use crate::frontend::hlsl::HlslVersion;
use crate::frontend::hlsl::syntax::{self, Segment};
use crate::frontend::hlsl::tree::{
    Attribute, Function, FunctionId, Modifiers, Passing, Storage, Variable, VariableId,
};
use crate::frontend::hlsl::types::{ObjectKind, Type};

pub(super) type Overloads = SmallVec<[Overload; 2]>;

/// One of the functions that share a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Overload {
    pub(super) callee: Callee,
    /// It is hidden from a template whose horizon is less.
    pub(super) position: usize,
    pub(super) is_member: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

/// A body or a default argument that waits to be checked.
#[derive(Clone, Copy)]
pub(super) struct Deferred<T> {
    written: T,
    scope: ScopeId,
    instance_depth: usize,
    horizon: usize,
}

impl<T> Deferred<T> {
    fn new(written: T, context: &Context) -> Self {
        let Context { scope, instance_depth, horizon, .. } = *context;
        Self { written, scope, instance_depth, horizon }
    }

    fn context(&self) -> Context {
        let Self { scope, instance_depth, horizon, .. } = *self;
        Context { instance_depth, horizon, ..Context::new(scope) }
    }
}

/// The operators that have to return a reference, which HLSL lacks.
const NOT_OVERLOADABLE: [&str; 14] =
    ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", "->"];

impl<'s> Checker<'s> {
    pub(super) fn function(&mut self, written: &'s syntax::Function) {
        let Some(qualifier) = self.qualifier_scope(&written.name) else { return };
        // A definition outside its struct or namespace sees that, and the arguments of its template.
        let scope = qualifier.map_or(self.context.scope, |owner| self.scope_of_definition(owner));
        self.in_scope(scope, |this| {
            let (new, set) = (this.signature(written), this.overload_set(written.name.last));
            let earlier = this.overloads[set].iter().find_map(|overload| match overload.callee {
                Callee::Function(id) if this.has_same_parameters(&this.program[id], &new) => {
                    Some(id)
                }
                _ => None,
            });
            let id = match earlier {
                // A specialization of the member came before its template's definition.
                Some(id)
                    if qualifier.is_some() && new.is_instance && !this.program[id].is_instance =>
                {
                    return;
                }
                Some(id) => this.redeclare(id, new, written),
                None if qualifier.is_some() => {
                    return this.error(new.span, "this definition matches no declaration");
                }
                None => {
                    let id = this.program.functions.push(new);
                    this.add_overload(set, Callee::Function(id));
                    id
                }
            };
            this.check_defaults_are_last(id);
            this.define_function(id, written);
        });
    }

    fn check_defaults_are_last(&mut self, id: FunctionId) {
        let parameters = self.program[id].parameters.iter().copied();
        let mut optional = parameters.skip_while(|&it| !self.has_default(it));
        if let Some(parameter) = optional.find(|&it| !self.has_default(it)) {
            let message = "this parameter needs a default argument, since an earlier one has one";
            self.error(self.program[parameter].span, message);
        }
    }

    pub(super) fn scope_of_definition(&mut self, owner: ScopeId) -> ScopeId {
        if self.scopes[self.context.scope].kind != ScopeKind::Arguments {
            return owner;
        }
        let scope = self.add_scope(owner, ScopeKind::Arguments);
        self.scopes[scope].imports.push(Import::always(self.context.scope));
        scope
    }

    pub(super) fn overload_set(&mut self, name: Segment) -> OverloadsId {
        if let Some(Entity::Functions(set)) = self.entities.get(self.owner(), name.name) {
            return set;
        }
        let set = self.overloads.push(Overloads::new());
        self.declare(name, Entity::Functions(set));
        set
    }

    pub(super) fn add_overload(&mut self, set: OverloadsId, callee: Callee) {
        let is_member = matches!(self.scopes[self.owner()].kind, ScopeKind::Members(_));
        self.overloads[set].push(Overload { callee, position: self.declared, is_member });
    }

    /// All of a function but its body.
    pub(super) fn signature(&mut self, written: &syntax::Function) -> Function {
        let Segment { name, span, .. } = written.name.last;
        let owner = self.owner();
        let record =
            if let ScopeKind::Members(ty) = self.scopes[owner].kind { Some(ty) } else { None };
        let specified = self.declaration_specifier(written.result.specifier);
        if let syntax::BaseType::Record(record) = &self.syntax[written.result.specifier].base
            && record.members.is_some()
        {
            self.error(record.span, "a struct cannot be defined in the result of a function");
        }
        let declared = if record.is_some() { Declared::Method } else { Declared::Function };
        self.check_modifiers(specified.modifiers, declared, span);
        self.check_annotations(&written.annotations, declared);
        self.check_operator(written.name.last, record.is_some());
        let mut result = self.declared_type(specified, written.result.dimensions, span);
        if let Type::String | Type::Array { length: 0, .. } = self.program.types[result] {
            result = self
                .invalid_type(span, format!("a function cannot return '{}'", self.spelled(result)));
        }
        // As in C++, a method's linkage depends only on where it is defined.
        let mut modifiers = specified.modifiers;
        if record.is_some() {
            modifiers.remove(Modifiers::STATIC);
            if written.body.is_some() && !written.name.is_qualified() {
                modifiers.insert(Modifiers::INLINE);
            }
        }
        Function {
            name,
            qualifier: self.scopes[owner].qualifier,
            span,
            result,
            parameters: self.syntax[written.parameters]
                .iter()
                .map(|parameter| self.parameter(parameter))
                .collect(),
            this: record.filter(|_| !specified.modifiers.contains(Modifiers::STATIC)),
            modifiers,
            annotations: written.annotations.clone(),
            attributes: self.attributes(written.attributes),
            is_instance: self.context.instance_depth > 0,
            template_arguments: Vec::new(),
            is_const: written.is_const,
            body: None,
            assigns_this: !written.is_const,
            uses: Vec::new(),
            size: 0,
        }
    }

    fn check_operator(&mut self, name: Segment, is_member: bool) {
        let text = self.text(name.name);
        let Some(op) = text
            .strip_prefix("operator")
            .filter(|op| op.starts_with(|c: char| c != '_' && c.is_ascii_punctuation()))
        else {
            return;
        };
        let message = match self.options.version {
            version if version < HlslVersion::V2021 => {
                "operators can be overloaded from HLSL 2021 on".into()
            }
            _ if NOT_OVERLOADABLE.contains(&op) => format!("'{text}' cannot be overloaded"),
            _ if !is_member => {
                format!("'{text}' can be overloaded only as a method")
            }
            _ => return,
        };
        self.error(name.span, message);
    }

    fn parameter(&mut self, written: &syntax::Parameter) -> VariableId {
        let Segment { name, span, .. } = written.declarator.name.last;
        let specified = self.declaration_specifier(written.specifier);
        let modifiers = specified.modifiers;
        self.check_modifiers(modifiers, Declared::Parameter, span);
        self.check_annotations(&written.declarator.annotations, Declared::Parameter);
        let mut ty = self.declared_type(specified, written.declarator.dimensions, span);
        if let Type::Void | Type::String = self.program.types[ty] {
            ty = self.invalid_type(span, format!("a parameter cannot be '{}'", self.spelled(ty)));
        }
        let passing = match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT))
        {
            _ if modifiers.contains(Modifiers::GROUP_SHARED) => Passing::Reference,
            (_, false) => Passing::In,
            (false, true) => Passing::Out,
            (true, true) => Passing::InOut,
        };
        if matches!(self.object_kind(ty), Some(ObjectKind::Stream(_))) && passing != Passing::InOut
        {
            self.error(span, "a stream must be an 'inout' parameter");
        }

        let attributes = self.attributes(written.attributes);
        let signature_type = self.signature_type(specified, ty).filter(|_| passing == Passing::In);
        let id = self.program.variables.push(Variable {
            name,
            qualifier: None,
            span,
            ty,
            signature_type,
            storage: Storage::Parameter(passing),
            modifiers,
            annotations: written.declarator.annotations.clone(),
            attributes,
            initializer: None,
            uses: Vec::new(),
            is_assigned: false,
        });
        self.note_dependence(id, specified);
        if let Some(default) = written.declarator.initializer {
            self.defaults.insert(id, Deferred::new(default, &self.context));
            // A method's may name a later member, and an instance's is checked only if a call takes it.
            if self.context.instance_depth == 0
                && !matches!(self.scopes[self.owner()].kind, ScopeKind::Members(_))
            {
                self.check_default(id);
            }
        }
        id
    }

    pub(super) fn has_default(&self, parameter: VariableId) -> bool {
        self.program[parameter].initializer.is_some() || self.defaults.contains_key(&parameter)
    }

    pub(super) fn check_default(&mut self, parameter: VariableId) {
        let Some(default) = self.defaults.remove(&parameter) else { return };
        let ty = self.program[parameter].ty;
        let (value, context) =
            self.within(default.context(), |this| this.initializer(default.written, ty));
        let parameter = &mut self.program.variables[parameter];
        (parameter.initializer, parameter.uses) = (Some(value), context.uses);
    }

    pub(super) fn has_same_parameters(&self, first: &Function, second: &Function) -> bool {
        let program = &self.program;
        first.parameters.len() == second.parameters.len()
            && first.is_const == second.is_const
            && first.parameters.iter().zip(&second.parameters).all(|(&first, &second)| {
                let passing = |id: VariableId| match program[id].passing() {
                    Passing::Out => Passing::InOut,
                    other => other,
                };
                program.types.same(program[first].ty, program[second].ty)
                    && passing(first) == passing(second)
            })
    }

    /// A definition's parameters replace those of the declaration, and keep their defaults.
    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut new: Function,
        written: &syntax::Function,
    ) -> FunctionId {
        let old = &self.program[id];
        let is_defined = old.body.is_some() || self.deferred.contains_key(&id) && !old.is_instance;
        let problem =
            if !self.program.types.same(old.result, new.result) && !self.is_error(new.result) {
                Some("functions cannot differ only in their results".into())
            } else {
                (is_defined && written.body.is_some())
                    .then(|| format!("redefinition of '{}'", self.text(new.name)))
            };
        if let Some(message) = problem {
            self.report(error(new.span, message).with_label(old.span, "first declared here"));
            return self.program.functions.push(new);
        }
        let (is_definition, is_instance) = (written.body.is_some(), old.is_instance);
        for (&first, &second) in old.parameters.clone().iter().zip(&new.parameters) {
            if self.has_default(first) && self.has_default(second) && !is_instance {
                let error = error(self.program[second].span, "the default argument is given twice");
                self.report(error.with_label(self.program[first].span, "first given here"));
            }
            let (from, to) = if is_definition { (first, second) } else { (second, first) };
            let (initializer, uses) =
                (self.program[from].initializer, self.program[from].uses.clone());
            if let Some(default) = self.defaults.remove(&from) {
                self.defaults.insert(to, default);
            }
            let to = &mut self.program.variables[to];
            to.initializer = to.initializer.or(initializer);
            to.uses.extend(uses);
        }
        let old = &mut self.program.functions[id];
        let is_new = |it: &&Attribute| new.attributes.iter().all(|new| new.name != it.name);
        let inherited = Vec::from_iter(old.attributes.iter().filter(is_new).cloned());
        new.attributes.extend(inherited);
        if is_definition {
            new.annotations.semantic = new.annotations.semantic.or(old.annotations.semantic);
            new.template_arguments = std::mem::take(&mut old.template_arguments);
            *old = Function { this: old.this, modifiers: old.modifiers | new.modifiers, ..new };
        } else if !is_defined {
            old.attributes = new.attributes;
        }
        id
    }

    /// Checks the body now, or notes when to.
    pub(super) fn define_function(&mut self, id: FunctionId, written: &'s syntax::Function) {
        if written.body.is_none() {
            return;
        }
        let body = Deferred::new(written, &self.context);
        let is_in_struct = match self.scopes[self.owner()].kind {
            ScopeKind::Members(_) | ScopeKind::Local => true,
            _ => self.context.function.is_some(),
        };
        match (body.instance_depth, is_in_struct) {
            (1.., _) => {}
            (0, true) => self.methods.push(id),
            (0, false) => {
                self.deferred.remove(&id);
                return self.check_body(id, body);
            }
        }
        self.deferred.insert(id, body);
    }

    /// Checks the methods of the structs that have just ended.
    pub(super) fn check_methods(&mut self) {
        while !self.methods.is_empty() {
            std::mem::take(&mut self.methods).into_iter().for_each(|id| self.check_deferred(id));
        }
    }

    /// Checks the instances that are called. The others may well be wrong.
    pub(super) fn check_instances(&mut self) {
        while !self.wanted.is_empty() {
            std::mem::take(&mut self.wanted).into_iter().for_each(|id| self.check_deferred(id));
        }
    }

    fn check_deferred(&mut self, id: FunctionId) {
        if let Some(body) = self.deferred.remove(&id) {
            self.check_body(id, body);
        }
    }

    fn check_body(&mut self, id: FunctionId, deferred: Deferred<&'s syntax::Function>) {
        let written = deferred.written;
        let Some(body) = written.body else { return };
        let scope = self.add_scope(deferred.scope, ScopeKind::Local);
        let (start, contexts) = (self.program.mark(), self.contexts);
        let context = Context { function: Some(id), scope, ..deferred.context() };
        let (mut body, context) = self.within(context, |this| {
            for (written, parameter) in
                this.syntax[written.parameters].iter().zip(this.program[id].parameters.clone())
            {
                let name = written.declarator.name.last;
                this.require_complete(this.program[parameter].ty, name.span);
                this.declare(name, Entity::Variable(parameter));
                if deferred.instance_depth == 0 && written.declarator.initializer.is_some() {
                    this.check_default(parameter);
                }
            }
            let Function { result, span, .. } = this.program[id];
            let has_result =
                result != this.program.types.void && this.require_complete(result, span);
            let body = this.statement_in_scope(body);
            if this.context.is_reachable {
                this.check_outputs(id);
            }
            if has_result && this.context.is_reachable && !this.has_syntax_errors {
                let message = format!(
                    "control can reach the end of '{}' without a result",
                    this.text(this.program[id].name)
                );
                this.report(Diagnostic::error("return-type", message).at(span));
            }
            body
        });
        let size = u32::try_from(self.program.mark().nodes() - start.nodes()).unwrap_or(u32::MAX);
        // Only what was checked in another context, such as an instance, outlives the body.
        if self.unused.contains(&self.program[id].name)
            && self.contexts == contexts + 1
            && self
                .program
                .variables_since(start)
                .all(|id| !matches!(self.unset.get(&id), Some(Some(_))))
        {
            body = self.program.drop_code_since(start, self.program[id].span);
        }
        let function = &mut self.program.functions[id];
        (function.body, function.size) = (Some(body), size);
        (function.uses, function.assigns_this) = (context.uses, context.assigns_this);
    }
}
