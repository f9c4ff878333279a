//! Writes the code of one entry through the builder's higher layer.
//!
//! `entry` binds the globals and reads the inputs. `statement` then walks the body, and writes each
//! callee in place of its call, so a pointer or a texture that is passed stays what it was.
//! Expressions are evaluated where naga emits them, in `expression`, and kept as [`Operand`]s in
//! the [`Frame`] of their call. The other files each hold one family of operations.

mod constants;
mod debug;
mod entry;
mod expression;
mod external;
mod globals;
mod image;
mod math;
mod memory;
mod mesh;
mod operators;
mod ray_query;
mod statement;
mod subgroup;
mod texture_types;

use std::cell::Cell;

use naga::valid::{self, FunctionInfo};
use naga::{EntryPoint, Expression, Function, Module, TypeInner};

use super::signature::Signatures;
use super::summary::Summary;
use super::target::Target;
use super::types::{self, Types};
use crate::builder::high::{Body, Expr, Place, RayQuery};
use crate::builder::{Handle, ModuleBuilder, ResourceId};
use crate::frontend::vulkan::uint;
use crate::info::{ScalarType, ShaderModel};
use crate::{Error, Result};

/// An expression of the function that is being written.
type Node = naga::Handle<Expression>;

/// What is known about the entry before any code is written.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) module: &'a Module,
    pub(super) info: &'a valid::ModuleInfo,
    pub(super) entry: &'a EntryPoint,
    pub(super) entry_info: &'a FunctionInfo,
    pub(super) types: &'a Types,
    pub(super) summary: &'a Summary,
    pub(super) signatures: &'a Signatures,
    pub(super) target: &'a Target<'a>,
    pub(super) model: ShaderModel,
}

pub(super) fn entry<'a>(builder: &'a mut ModuleBuilder, cx: Context<'a>) -> Result<()> {
    let f = Body::entry(builder, &cx.entry.name);
    let mut translator = Translator {
        is_debugged: f.has_debug_info(),
        f,
        cx,
        globals: vec![Operand::Unused; cx.module.global_variables.len()],
        external_textures: Vec::new(),
        workgroup_bytes: 0,
        constants: vec![Cell::new(None); cx.module.global_expressions.len()],
        frame: Frame::new(&cx.entry.function, cx.entry_info, Vec::new()),
    };
    translator.write_entry()?;
    translator.f.finish()
}

struct Translator<'a> {
    f: Body<'a>,
    is_debugged: bool,
    cx: Context<'a>,
    globals: Vec<Operand>,
    external_textures: Vec<ExternalTexture>,
    workgroup_bytes: u64,
    /// The module's constant expressions that have been needed so far.
    constants: Vec<Cell<Option<Expr>>>,
    frame: Frame<'a>,
}

/// One inlined call of a function.
struct Frame<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Operand>,
    locals: Vec<Operand>,
    /// How many of those a debugger has been told of.
    named_locals: usize,
    has_calls: bool,
    /// The expressions that have been evaluated so far.
    results: Vec<Cell<Option<Operand>>>,
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, info: &'a FunctionInfo, arguments: Vec<Operand>) -> Self {
        let results = vec![Cell::new(None); function.expressions.len()];
        Self {
            function,
            info,
            arguments,
            locals: Vec::new(),
            named_locals: 0,
            has_calls: false,
            results,
        }
    }
}

/// What an expression stands for.
#[derive(Clone, Copy)]
enum Operand {
    /// Also a pointer into a variable that is never written, so that a table stays a constant.
    Value(Expr),
    Pointer(Place, Clamp),
    /// A texture, a sampler or an acceleration structure.
    Resource(Handle),
    BindingArray(BindingArray),
    /// An index into `external_textures`.
    ExternalTexture(usize),
    RayQuery(TrackedQuery),
    /// A global that the entry names and never accesses, or a part of one. It is not bound.
    Unused,
}

/// Which indices below a pointer are clamped.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Clamp {
    /// Those into vectors, matrices and arrays of a fixed length.
    fixed_lengths: bool,
    /// Where in its buffer a runtime-sized array starts at the latest, if its index is clamped.
    runtime_array_start: Option<u32>,
}

impl Clamp {
    const NEVER: Self = Self { fixed_lengths: false, runtime_array_start: None };
}

#[derive(Clone, Copy)]
struct BindingArray {
    resource: ResourceId,
    /// The length that indices are clamped to.
    length: Option<u32>,
    element: Element,
}

/// How an element of a binding array is reached.
#[derive(Clone, Copy)]
enum Element {
    Resource,
    Buffer(Clamp),
    /// Through a table of indices into the heap, from its entry `first`.
    HeapSampler {
        indices: Place,
        first: u32,
    },
}

#[derive(Clone, Copy)]
struct ExternalTexture {
    planes: [Handle; 3],
    parameters: Place,
}

#[derive(Clone, Copy)]
struct TrackedQuery {
    query: RayQuery,
    /// A variable that holds how far the query has come, if that is tracked.
    state: Option<Place>,
}

impl<'a> Translator<'a> {
    fn type_of(&self, node: Node) -> &'a TypeInner {
        self.frame.info[node].ty.inner_with(&self.cx.module.types)
    }

    /// The type of the components of a scalar, a vector or a matrix.
    fn scalar_of(&self, node: Node) -> Result<ScalarType> {
        types::scalar(self.type_of(node).scalar().ok_or_else(|| misplaced("a number"))?)
    }

    fn threads(&self) -> u32 {
        self.cx.entry.workgroup_size.into_iter().fold(1, u32::saturating_mul)
    }

    fn define(&self, node: Node, operand: Operand) {
        self.frame.results[node.index()].set(Some(operand));
        if self.is_debugged {
            self.describe_value(node, operand);
        }
    }

    fn operand(&self, node: Node) -> Result<Operand> {
        if let Some(operand) = self.frame.results[node.index()].get() {
            return Ok(operand);
        }
        // No statement emits these.
        let operand = match self.frame.function.expressions[node] {
            Expression::FunctionArgument(index) => {
                self.frame.arguments.get(index as usize).copied()
            }
            Expression::LocalVariable(local) => self.frame.locals.get(local.index()).copied(),
            Expression::GlobalVariable(global) => Some(self.globals[global.index()]),
            Expression::AccessIndex { .. } => Some(self.unemitted_part(node)?),
            _ => Some(Operand::Value(self.local_constant(node)?)),
        };
        operand.ok_or_else(|| misplaced("a variable in scope"))
    }

    fn value(&self, node: Node) -> Result<Expr> {
        match self.operand(node)? {
            Operand::Value(value) => Ok(value),
            _ => Err(misplaced("a value")),
        }
    }

    fn converted(&self, node: Node, to: ScalarType) -> Result<Expr> {
        Ok(self.f.convert(self.value(node)?, to))
    }

    fn place(&self, node: Node) -> Result<Place> {
        match self.operand(node)? {
            Operand::Pointer(place, _) => Ok(place),
            _ => Err(misplaced("a pointer to writable memory")),
        }
    }

    fn handle(&self, node: Node) -> Result<Handle> {
        match self.operand(node)? {
            Operand::Resource(handle) => Ok(handle),
            _ => Err(misplaced("a resource")),
        }
    }
}

/// For what naga's validator rules out.
fn misplaced(wanted: &str) -> Error {
    Error::invalid(format!("an expression that must be {wanted} is not"))
}
