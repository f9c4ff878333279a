//! Writes the code of one entry.
//!
//! SPIR-V's blocks become the builder's, and its phis become variables. `flow` walks the blocks,
//! and writes each callee in place of its call. No function calls itself, so one table can hold
//! what each ID stands for at present. The other files each hold one family of instructions.

mod debug;
mod flow;
mod images;
mod memory;
mod values;

use spirv::{Decoration, StorageClass};

pub(super) use self::memory::is_atomic;
use super::declarations::{Declarations, Type};
use super::instruction::{Id, Instruction, not_a};
use super::module::Module;
use super::scan::Scan;
use crate::Result;
use crate::builder::high::{Body, Expr};
use crate::frontend::vulkan::invocation::Invocation;
use crate::frontend::vulkan::pointers::{Memory, Pointer};
use crate::frontend::vulkan::shader::GlobalId;
use crate::info::DataType;
use crate::support::{FastMap, FastSet};

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) module: &'a Module,
    pub(super) declarations: &'a Declarations<'a>,
    pub(super) scan: &'a Scan,
    pub(super) globals: &'a FastMap<Id, GlobalId>,
}

pub(super) fn entry(invocation: &Invocation<'_, '_>, cx: Context<'_>, function: Id) -> Result<()> {
    let mut translator = Translator {
        f: invocation.f,
        invocation,
        cx,
        operands: FastMap::default(),
        depth_images: FastSet::default(),
    };
    translator.initialize_globals()?;
    translator.write_function(function)
}

struct Translator<'a, 'm> {
    f: &'a Body<'m>,
    invocation: &'a Invocation<'a, 'm>,
    cx: Context<'a>,
    operands: FastMap<Id, Operand>,
    /// Those whose type is a depth image, which is how GLSL's shadow samplers are marked.
    depth_images: FastSet<Id>,
}

/// What an ID stands for. An image or a sampler that has been loaded is still its pointer.
#[derive(Clone)]
enum Operand {
    Value(Expr),
    Pointer(Pointer),
}

impl Translator<'_, '_> {
    fn initialize_globals(&mut self) -> Result<()> {
        for variable in &self.cx.declarations.variables {
            self.invocation.set_location(variable.span);
            let is_private = variable.class == StorageClass::Private;
            if is_private && (self.cx.scan.uses(variable.id) || self.is_query(variable.pointer)) {
                self.declare(variable.id, variable.pointer, variable.initializer, true)?;
                self.describe_global(variable.id, variable.span);
            } else if let (StorageClass::Output, Some(initial), true) =
                (variable.class, variable.initializer, self.cx.globals.contains_key(&variable.id))
                && let output @ Pointer::Memory(..) = self.pointer(variable.id)?
            {
                self.invocation.store(&output, self.value(initial)?)?;
            }
        }
        Ok(())
    }

    fn is_query(&self, pointer: Id) -> bool {
        let declarations = self.cx.declarations;
        matches!(
            declarations.pointee(pointer).and_then(|ty| declarations.ty(ty)),
            Ok(Type::RayQuery)
        )
    }

    /// A private variable, or one of a function. An array is zeroed only if it `may_be_read_first`.
    fn declare(
        &mut self,
        id: Id,
        pointer: Id,
        initializer: Option<Id>,
        may_be_read_first: bool,
    ) -> Result<()> {
        if self.is_query(pointer) {
            self.operands.insert(id, Operand::Pointer(self.invocation.new_ray_query()));
            return Ok(());
        }
        let ty = self.cx.declarations.data(self.cx.declarations.pointee(pointer)?)?;
        let place = self.f.variable(ty);
        match initializer {
            Some(initial) => self.f.store(place, self.value(initial)?),
            None if may_be_read_first || ty.scalar().is_some() => {
                self.f.store(place, self.f.zero(ty))
            }
            None => {}
        }
        self.operands.insert(id, Operand::Pointer(Pointer::Memory(place, Memory::Variable)));
        Ok(())
    }

    fn operand(&mut self, id: Id) -> Result<Operand> {
        if let Some(known) = self.operands.get(&id) {
            return Ok(known.clone());
        }
        // Neither a constant nor a pointer to a global is code, so either is good anywhere.
        let operand = match self.cx.globals.get(&id) {
            Some(&global) => Operand::Pointer(self.invocation.global(global)?),
            None => Operand::Value(self.cx.declarations.constant(id)?.value(self.f)),
        };
        self.operands.insert(id, operand.clone());
        Ok(operand)
    }

    fn value(&mut self, id: Id) -> Result<Expr> {
        match self.operand(id)? {
            Operand::Value(value) => Ok(value),
            Operand::Pointer(_) => Err(crate::frontend::vulkan::unsupported(
                "a resource or a pointer that is stored or chosen at run time",
            )),
        }
    }

    fn values(&mut self, ids: &[Id]) -> Result<Vec<Expr>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn pointer(&mut self, id: Id) -> Result<Pointer> {
        match self.operand(id)? {
            Operand::Pointer(pointer) => Ok(pointer),
            Operand::Value(_) => Err(not_a("a pointer or a resource", id)),
        }
    }

    /// Gives an instruction's result the sign and the width of its type.
    fn define(&mut self, instruction: Instruction<'_>, value: Expr) -> Result<()> {
        let (f, [ty, id]) = (self.f, instruction.array()?);
        let wanted = self.cx.declarations.data(ty)?;
        let mut value = match (wanted.scalar(), f.type_of(value).scalar()) {
            (Some(wanted), Some(found)) if wanted != found => f.convert(value, wanted),
            _ => value,
        };
        if matches!(wanted, DataType::Scalar(it) if it.is_signed() || it.is_unsigned())
            && self.is_non_uniform(id)
        {
            value = f.non_uniform(value);
        }
        self.operands.insert(id, Operand::Value(value));
        Ok(())
    }

    fn define_pointer(&mut self, id: Id, pointer: Pointer) {
        let pointer = if self.is_non_uniform(id) { pointer.non_uniform() } else { pointer };
        self.operands.insert(id, Operand::Pointer(pointer));
    }

    fn define_resource(&mut self, ty: Id, id: Id, resource: Pointer) {
        if let Ok(Type::Image { is_depth: true, .. }) = self.cx.declarations.ty(ty) {
            self.depth_images.insert(id);
        }
        self.define_pointer(id, resource);
    }

    fn is_non_uniform(&self, id: Id) -> bool {
        self.cx.module.has(id, Decoration::NonUniform)
    }

    /// The struct of an instruction's result type, whose members are these values converted.
    fn pair(&self, ty: Id, members: [Expr; 2]) -> Result<Expr> {
        let DataType::Struct(structure) = self.cx.declarations.data(ty)? else {
            return Err(not_a("a struct", ty));
        };
        let parts = members.into_iter().zip(&structure.members);
        let parts = parts.map(|(value, member)| {
            member.ty.scalar().map_or(value, |it| self.f.convert(value, it))
        });
        Ok(self.f.construct(self.cx.declarations.data(ty)?, Vec::from_iter(parts)))
    }
}
