//! The rules on a module's code: its functions, its variables and their instructions.
//!
//! One walk visits each instruction once. It hands a call of a `dx.op.*` function to `operations`,
//! which finds the call's row in the table and passes it on to the file for its family, and any
//! other instruction to `instructions`. What cannot be checked from one instruction is noted on the
//! way and checked afterwards:
//!
//! | After | File | Checks |
//! |---|---|---|
//! | each function | `mesh`, `flow` | the order of a mesh shader's calls; loops; completed records |
//! | the module | `declarations`, `recursion`, `signatures` | unused symbols; cycles of calls; unwritten outputs |
//!
//! Everything that the rules share is in a `Scope`. The module may be ill-formed IR, as these rules
//! run even after LLVM's verifier has found faults.
//!
//! DXC's behaviour decides, even where it is laxer than a rule's wording. Comments say where it is.

mod attachments;
mod barriers;
mod buffers;
mod call;
mod declarations;
mod dimensions;
mod flow;
mod handles;
mod instructions;
mod matrices;
mod memory;
mod mesh;
mod operations;
mod parameters;
mod rays;
mod recursion;
mod scope;
mod signatures;
mod textures;
mod types;
mod users;

use super::{Context, Rule};
use crate::Result;
use crate::ir::{FunctionId, Op, Value};
use attachments::Attachments;
use declarations::Symbols;
use instructions::Instructions;
use mesh::MeshCalls;
use operations::Operations;
use scope::Scope;

/// An error means that the module is past a limit.
pub(super) fn check(context: &Context<'_>) -> Result<()> {
    let scope = Scope::new(context.module, context.analysis, context.findings);
    let mut walk = Walk {
        scope: &scope,
        symbols: Symbols::new(&scope),
        attachments: Attachments::new(&scope),
        instructions: Instructions::new(&scope),
        operations: Operations::new(&scope),
    };
    for (function, _) in
        scope.module.functions.iter().filter(|(_, function)| function.is_definition)
    {
        walk.function(function)?;
    }
    if !scope.findings.is_full() {
        walk.symbols.check(&mut walk.instructions.types);
        let reached = recursion::check(&scope);
        walk.operations.signatures.finish(&reached);
    }
    Ok(())
}

struct Walk<'a> {
    scope: &'a Scope<'a>,
    symbols: Symbols<'a>,
    attachments: Attachments<'a>,
    instructions: Instructions<'a>,
    operations: Operations<'a>,
}

impl Walk<'_> {
    fn function(&mut self, function: FunctionId) -> Result<()> {
        let (scope, module) = (self.scope, self.scope.module);
        let caller = scope.caller(function);
        let mut mesh_calls = MeshCalls::default();
        let mut completes_records = false;
        for id in module.body(function) {
            if scope.findings.is_full() {
                return Ok(());
            }
            self.symbols.note_uses(id);
            self.attachments.check(id);
            match (module[id].op, module.operands(id)) {
                (Op::Call { .. }, &[Value::Function(callee), ..]) => {
                    if let Some(call) = self.operations.check(caller, id, callee)? {
                        mesh_calls.note(&call);
                        completes_records |= flow::completes_record(call.dx);
                    }
                }
                (Op::Call { .. }, _) => {
                    scope.fault(Rule::InstrAllowed, id, "a function is called through a pointer");
                }
                _ => self.instructions.check(id),
            }
        }
        mesh_calls.check(scope, caller);
        flow::check(scope, function, completes_records);
        Ok(())
    }
}
