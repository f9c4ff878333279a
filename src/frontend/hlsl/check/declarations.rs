//! Namespaces, buffers, typedefs and variables.

use smallvec::SmallVec;

use super::modifiers::Declared;
use super::scopes::{Entity, Import, ScopeKind, Wanted};
use super::types::Specified;
use super::{Checker, Context};
use crate::Span;
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{
    self, BaseType, Declaration, Declarator, Path, Segment, Variables,
};
use crate::frontend::hlsl::tree::{
    Attribute, BufferBlock, Effects, ExprId, ExprKind, Modifiers, Program, Storage, Use, Variable,
    VariableId,
};
use crate::frontend::hlsl::types::{ObjectKind, Type, TypeId};
use crate::support::limits::hlsl::OPENED_NAMESPACES;

impl<'s> Checker<'s> {
    /// The declarations of a file, a namespace or a buffer.
    pub(super) fn declarations(&mut self, declarations: &'s [Declaration]) {
        for declaration in declarations {
            self.declaration(declaration);
            self.check_methods();
            self.declared += 1;
        }
    }

    pub(super) fn declaration(&mut self, declaration: &'s Declaration) {
        match declaration {
            Declaration::Variables(variables) => drop(self.variables(variables)),
            Declaration::Function(function) => self.function(function),
            Declaration::Namespace { name, members } => self.namespace(*name, members),
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Template(template) => self.template(template),
            Declaration::Alias { name, ty } => {
                let entity = self.alias(*ty);
                self.declare(*name, entity);
            }
            Declaration::Using(path) => self.using(path),
            Declaration::UsingNamespace(path) => self.using_namespace(path),
            Declaration::StaticAssert { condition, message } => {
                self.static_assert(*condition, *message)
            }
        }
    }

    fn alias(&mut self, name: syntax::TypeName) -> Entity {
        let specified = self.specifier(name.specifier);
        let ty = self.declared_type(specified, name.dimensions, self.syntax[name.specifier].span);
        Entity::Type { ty, qualifiers: specified.qualifiers }
    }

    fn namespace(&mut self, name: Option<Segment>, members: &'s [Declaration]) {
        let (outer, symbol) = (self.context.scope, name.map_or(kw::EMPTY, |name| name.name));
        let scope = match (self.entities.get(outer, symbol), name) {
            (Some(Entity::Namespace(scope)), _) => scope,
            (_, Some(name)) => {
                let scope =
                    self.add_named_scope(outer, ScopeKind::Namespace, &self.qualified(symbol));
                // The source's own `dx` adds to the language's.
                if let (kw::DX, Some(Entity::Namespace(built_in))) = (symbol, self.built_in(symbol))
                {
                    self.scopes[scope].imports.push(Import::always(built_in));
                }
                self.declare(name, Entity::Namespace(scope));
                scope
            }
            (_, None) => {
                let scope = self.add_scope(outer, ScopeKind::Namespace);
                self.define(outer, symbol, Entity::Namespace(scope));
                self.scopes[outer].imports.push(Import::always(scope));
                scope
            }
        };
        self.in_scope(scope, |this| this.declarations(members));
    }

    fn buffer(&mut self, buffer: &'s syntax::Buffer) {
        self.check_annotations(&buffer.annotations, Declared::Function);
        let annotations = buffer.annotations.clone();
        let block = self.program.blocks.push(BufferBlock {
            name: buffer.name.name,
            qualifier: self.scopes[self.context.scope].qualifier,
            span: buffer.name.span,
            is_texture_buffer: buffer.is_texture_buffer,
            annotations,
        });
        let (outer, first) = (self.context.block.replace(block), self.program.globals.len());
        self.declarations(&buffer.members);
        self.context.block = outer;
        // DXC declares a block at its end, so those within it get their registers first.
        let Program { globals, variables, .. } = &mut self.program;
        globals[first..].sort_by_key(|&id| variables[id].storage == Storage::Uniform(Some(block)));
    }

    fn using_namespace(&mut self, path: &Path) {
        let scope = match self.resolve(path, Wanted::Type) {
            Some(Entity::Namespace(scope)) => scope,
            Some(_) => return self.error(path.last.span, "expected a namespace"),
            None => return,
        };
        self.opened.insert(scope);
        if let Err(error) = OPENED_NAMESPACES.check(self.opened.len()) {
            return self.error(path.last.span, error.message());
        }
        let imports = &mut self.scopes[self.context.scope].imports;
        if imports.iter().all(|it| it.scope != scope) {
            imports.push(Import { scope, position: self.declared.min(self.context.horizon) });
        }
    }

    fn using(&mut self, path: &Path) {
        match self.resolve(path, Wanted::Any) {
            Some(Entity::Functions(set)) => {
                let own = self.overload_set(path.last);
                let new = self.overloads[set].iter().filter(|it| !self.overloads[own].contains(it));
                let new = Vec::from_iter(new.copied());
                self.overloads[own].extend(new);
            }
            Some(entity) => self.declare(path.last, entity),
            None => {}
        }
    }

    fn static_assert(&mut self, condition: syntax::ExprId, message: Option<syntax::ExprId>) {
        if self.integer_constant(condition) == Some(0) {
            let reason = match message.map(|message| self.syntax[message].kind) {
                Some(syntax::ExprKind::String(text)) => format!(": {}", self.text(text)),
                _ => String::new(),
            };
            self.error(self.syntax[condition].span, format!("static assertion failed{reason}"));
        }
    }

    pub(super) fn variables(&mut self, variables: &Variables) -> SmallVec<[VariableId; 4]> {
        let specifier = &self.syntax[variables.specifier];
        if variables.declarators.is_empty() {
            self.bare_specifier(variables.specifier);
            return SmallVec::new();
        }
        let is_auto = matches!(specifier.base, BaseType::Auto);
        let specified = (!is_auto).then(|| self.declaration_specifier(variables.specifier));
        let attributes = self.attributes(variables.attributes);
        let mut declared = SmallVec::new();
        for declarator in &self.syntax[variables.declarators] {
            match specified {
                Some(specified) if specifier.qualifiers.is_typedef => {
                    self.typedef(specified, declarator)
                }
                Some(specified) => {
                    declared.extend(self.variable(specified, declarator, &attributes))
                }
                None => declared
                    .extend(self.deduced_variable(specifier.qualifiers.modifiers, declarator)),
            }
        }
        declared
    }

    /// `struct S;` declares the struct here, even if a scope around has one of that name.
    pub(super) fn bare_specifier(&mut self, id: syntax::SpecifierId) {
        match &self.syntax[id].base {
            BaseType::Record(record) if record.members.is_none() => {
                record.name.into_iter().for_each(|name| _ = self.tagged_record(name.last));
            }
            _ => drop(self.specifier(id)),
        }
    }

    fn typedef(&mut self, specified: Specified, declarator: &Declarator) {
        let name = declarator.name.last;
        self.check_modifiers(specified.modifiers, Declared::Typedef, name.span);
        self.check_annotations(&declarator.annotations, Declared::Typedef);
        if declarator.initializer.is_some() {
            self.error(name.span, "a typedef cannot have an initializer");
        }
        let ty = self.declared_type(specified, declarator.dimensions, name.span);
        // `typedef struct { … } Name` names the struct.
        if let Type::Record(id) = self.program.types[ty]
            && self.program.types.records[id].name.is_empty()
        {
            self.program.types.records[id].name = self.qualified(name.name);
        }
        self.declare(name, Entity::Type { ty, qualifiers: specified.qualifiers });
    }

    fn deduced_variable(
        &mut self,
        modifiers: Modifiers,
        declarator: &Declarator,
    ) -> Option<VariableId> {
        let name = declarator.name.last;
        let value = match declarator.initializer {
            Some(value) if declarator.dimensions.is_empty() => self.expr(value),
            _ => self.invalid(name.span, "'auto' needs an initializer, and cannot be an array"),
        };
        let mut ty = self.concrete_type(self.type_of(value));
        if let Some(ObjectKind::Descriptor { .. } | ObjectKind::Heap { .. }) = self.object_kind(ty)
        {
            ty = self.invalid_type(name.span, "'auto' cannot tell the type of a descriptor");
        }
        let id = self.new_variable(ty, modifiers, declarator, Vec::new());
        self.declare(name, Entity::Variable(id));
        self.program.variables[id].initializer = Some(self.convert(value, ty));
        self.program.variables[id].uses = self.context.uses.clone();
        Some(id)
    }

    pub(super) fn variable(
        &mut self,
        specified: Specified,
        declarator: &Declarator,
        attributes: &[Attribute],
    ) -> Option<VariableId> {
        let name = declarator.name.last;
        let ty = self.declared_type(specified, declarator.dimensions, name.span);
        if self.object_kind(self.program.types.innermost(ty)) == Some(ObjectKind::Effect) {
            self.warn(
                "effects-syntax",
                name.span,
                "effect object ignored: the syntax of effects is deprecated",
            );
            return None;
        }
        let scope = self.qualifier_scope(&declarator.name)?;
        let earlier = match self.entities.get(scope.unwrap_or(self.owner()), name.name) {
            Some(Entity::Variable(id)) => Some(id),
            _ => None,
        };
        let is_completed = |&id: &VariableId| {
            let (first, types) = (&self.program[id], &self.program.types);
            (scope.is_some() || (first.modifiers | specified.modifiers).contains(Modifiers::EXTERN))
                && first.initializer.is_none()
                && types.same(types.innermost(first.ty), types.innermost(ty))
        };
        let id = match (earlier.filter(is_completed), scope) {
            (Some(id), _) => id,
            (None, Some(_)) => {
                self.error(
                    name.span,
                    format!("this does not define a declared '{}'", self.text(name.name)),
                );
                return None;
            }
            (None, None) => {
                let id =
                    self.new_variable(ty, specified.modifiers, declarator, attributes.to_vec());
                self.declare_variable(name, id);
                self.note_dependence(id, specified);
                id
            }
        };
        self.in_scope(scope.unwrap_or(self.context.scope), |this| {
            this.initialize(id, ty, declarator)
        });
        Some(id)
    }

    pub(super) fn declare_variable(&mut self, name: Segment, id: VariableId) {
        if self.context.exits.last().is_some_and(|exit| exit.is_starting) {
            self.loop_variables.insert(id);
        }
        self.declare(name, Entity::Variable(id));
    }

    pub(super) fn new_variable(
        &mut self,
        mut ty: TypeId,
        mut modifiers: Modifiers,
        declarator: &Declarator,
        attributes: Vec<Attribute>,
    ) -> VariableId {
        let (Segment { name, span, .. }, scope) = (declarator.name.last, self.owner());
        let is_local = self.scopes[scope].kind == ScopeKind::Local;
        let declared = if is_local { Declared::Local } else { Declared::Global };
        self.check_modifiers(modifiers, declared, span);
        self.check_annotations(&declarator.annotations, declared);
        if matches!(name, kw::RESOURCE_HEAP | kw::SAMPLER_HEAP)
            && scope == self.global
            && self.options.has_model(6)
        {
            self.error(
                span,
                format!("redefinition of '{}', which shader model 6.6 defines", self.text(name)),
            );
        }
        let is_subobject = matches!(self.object_kind(ty), Some(ObjectKind::Subobject(_)));
        if is_subobject || self.program.types[ty] == Type::String {
            if is_local || declarator.initializer.is_none() {
                self.error(span, "a string or a subobject must be a global with an initializer");
            }
            modifiers |= Modifiers::CONST | Modifiers::STATIC;
        }
        // A struct can have a static member of its own type.
        if self.scopes[scope].kind != ScopeKind::Members(self.program.types.innermost(ty))
            && !self.require_complete(ty, span)
        {
            ty = self.program.types.error;
        }
        let storage = match (is_local, modifiers.contains(Modifiers::STATIC)) {
            _ if modifiers.contains(Modifiers::GROUP_SHARED) => Storage::GroupShared,
            _ if is_subobject => Storage::Uniform(None),
            (true, true) => Storage::StaticLocal,
            (true, false) => Storage::Local,
            (false, true) => Storage::Static,
            (false, false) => Storage::Uniform(self.context.block),
        };
        let annotations = declarator.annotations.clone();
        let id = self.program.variables.push(Variable {
            name,
            qualifier: self.scopes[scope].qualifier,
            span,
            ty,
            signature_type: None,
            storage,
            modifiers,
            annotations,
            attributes,
            initializer: None,
            uses: Vec::new(),
            is_assigned: false,
        });
        if storage != Storage::Local {
            self.program.globals.push(id);
        }
        // DXC keeps bytes in a `cbuffer` for group-shared memory that is declared there.
        if storage == Storage::GroupShared
            && self.context.block.is_some()
            && !modifiers.contains(Modifiers::STATIC)
        {
            let unread = Variable {
                storage: Storage::Uniform(self.context.block),
                ..self.program[id].clone()
            };
            self.program.globals.push(self.program.variables.push(unread));
        }
        id
    }

    pub(super) fn initialize(&mut self, id: VariableId, ty: TypeId, declarator: &Declarator) {
        let Variable { storage, span, .. } = self.program[id];
        let Some(initializer) = declarator.initializer else {
            return self.leave_uninitialized(id, span);
        };
        self.check_initialized(id);
        let check = |this: &mut Self| this.initializer(initializer, ty);
        let value = match storage {
            Storage::Local | Storage::StaticLocal => {
                let start = self.context.uses.len();
                self.context.uses_locals = false;
                let value = check(self);
                if storage == Storage::StaticLocal {
                    self.program.variables[id].uses = self.context.uses[start..].to_vec();
                    // Such an initializer runs even if nothing reads the variable.
                    if self.program[value].effects > Effects::Reads {
                        self.context.uses.push(Use::Global(id));
                    }
                }
                value
            }
            _ => {
                let (value, context) = self.within(self.outside_function(), check);
                if !matches!(storage, Storage::Uniform(_)) {
                    self.program.variables[id].uses = context.uses;
                }
                value
            }
        };
        let value = self.folded(value);
        // Even a constant local has its value only once control has passed it.
        if storage == Storage::StaticLocal
            && self.context.uses_locals
            && !matches!(self.program[value].kind, ExprKind::Constant(_))
        {
            let effects = &mut self.program.exprs[value].effects;
            *effects = Effects::Reads.max(*effects);
        }
        if let Type::Array { length: 0, .. } = self.program.types[ty] {
            self.program.variables[id].ty = self.type_of(value);
        }
        self.program.variables[id].initializer = Some(value);
    }

    /// Group-shared memory has no initial value. But DXC folds the initializer of a `static` one
    /// that nothing assigns, so that becomes a plain `static`.
    pub(super) fn unshare_constants(&mut self) {
        for position in 0..self.program.globals.len() {
            let id = self.program.globals[position];
            let variable = &self.program[id];
            if variable.storage == Storage::GroupShared
                && variable.modifiers.contains(Modifiers::STATIC)
                && !variable.is_assigned
                && variable
                    .initializer
                    .is_some_and(|it| self.program[it].effects == Effects::Constant)
            {
                self.program.variables[id].storage = Storage::Static;
            }
        }
    }

    fn leave_uninitialized(&mut self, id: VariableId, span: Span) {
        let (variable, types) = (&self.program[id], &self.program.types);
        let is_range =
            matches!(variable.storage, Storage::Uniform(_)) && types.has_objects(variable.ty);
        let is_member = matches!(self.scopes[self.owner()].kind, ScopeKind::Members(_));
        if matches!(types[variable.ty], Type::Array { length: 0, .. }) && !is_range && !is_member {
            self.error(span, "an array needs a length or an initializer");
        } else if variable.storage == Storage::Local
            && self.options.warns_of_unset_variables
            && !types.has_objects(variable.ty)
            && types.leaf_count(variable.ty) > 0
        {
            self.unset.insert(id, None);
        }
    }

    /// The context of what is evaluated apart from any function that it is written in.
    pub(super) fn outside_function(&self) -> Context {
        let Context { scope, instance_depth, horizon, .. } = self.context;
        Context { instance_depth, horizon, ..Context::new(scope) }
    }

    /// A scalar as a constant, if it can be evaluated.
    fn folded(&mut self, value: ExprId) -> ExprId {
        let node = self.program[value];
        match self.constant(value) {
            Some(number)
                if self.is_scalar(node.ty) && !matches!(node.kind, ExprKind::Constant(_)) =>
            {
                self.add_value(ExprKind::Constant(number), node.ty, node.span)
            }
            _ => value,
        }
    }

    pub(super) fn warn_of_unset_variables(&mut self) {
        let mut reads =
            Vec::from_iter(self.unset.iter().filter_map(|(&id, &read)| Some((id, read?))));
        reads.sort_unstable_by_key(|(id, _)| id.index());
        for (id, read) in reads {
            let message =
                format!("'{}' is read before it is set", self.text(self.program[id].name));
            self.warn("uninitialized", self.program[read].span, message);
        }
    }
}
