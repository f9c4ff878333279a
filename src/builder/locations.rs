//! Source locations, and the marks on values that the passes act on.

use super::function::FunctionBuilder;
use super::module::ModuleBuilder;
use super::value::Value;
use crate::Span;
use crate::dxil::debug::DebugInfo;
use crate::ir::{Frame, SourceLoc};

impl ModuleBuilder {
    /// Whether [`finish`](Self::finish) runs the passes that make code valid, even if it does not
    /// [optimise](Self::set_optimize), like `dxc -Od`. At first it does only for code that is known
    /// to need them.
    ///
    /// They inline, promote variables, fold constants and branches, unroll the loops that need it,
    /// and remove dead code.
    pub fn set_legalize(&mut self, legalize: bool) {
        self.settings.legalize = legalize;
    }

    /// Gives the container debug information, like `dxc -Zi`: the line of each instruction that has
    /// a [location](FunctionBuilder::set_location), the calls that were inlined, and the sources.
    /// Functions that are started after this call also keep the
    /// [variables that they name](super::high::Body::name_variable). The code is the same with and
    /// without it.
    pub fn set_debug_info(&mut self, debug_info: DebugInfo) {
        self.debug_info = Some(debug_info);
        self.record_variables();
    }

    /// Leaves a shader's resources their names only in reflection and debug information, as DXC does.
    #[cfg(feature = "hlsl")]
    pub(crate) fn strip_resource_names(&mut self) {
        self.settings.strip_names = true;
    }

    /// For a front end that has its [`DebugInfo`] only after its code.
    pub(crate) fn record_variables(&mut self) {
        self.ir.debug.get_or_insert_default();
    }
}

/// Source locations.
impl FunctionBuilder<'_> {
    /// Says where in the source the code from here on comes from.
    ///
    /// An error in that code then has this span, be it the builder's, a pass's or the validator's.
    pub fn set_location(&mut self, span: Span) {
        let ir = &mut self.module.ir;
        let location = SourceLoc::new(span, self.frame, self.scope);
        if ir.current_source.is_none_or(|current| ir[current] != location) {
            ir.current_source = Some(ir.add(location));
        }
    }

    /// Gives a debugger the source name and the declaration of this function, or of the innermost
    /// inline body.
    pub fn set_source_name(&mut self, name: &str, declaration: Span) {
        let ir = &mut self.module.ir;
        ir[self.frame].name = ir.add_text(name);
        ir[self.frame].declaration = declaration;
    }

    /// Keeps all the floating-point code that a value is computed from as it is written, like
    /// HLSL's `precise`. For an address, that is every value that is stored in its variable.
    #[track_caller]
    pub fn mark_precise(&mut self, value: impl Into<Value>) {
        self.attempt("mark_precise", |f| {
            let value = f.operand(value.into(), None)?.value;
            f.module.ir.mark_precise(value);
            f.module.settings.legalize = true;
            Ok(())
        });
    }

    /// Starts the locations of a body that is inlined at the current one.
    pub(crate) fn enter_frame(&mut self) {
        let ir = &mut self.module.ir;
        self.outer_frames.push(self.frame);
        self.frame = ir.add(Frame { inlined_at: ir.current_source, ..Frame::default() });
        self.open_scope(None);
    }

    /// Returns to the location of the call.
    pub(crate) fn leave_frame(&mut self) {
        let ir = &mut self.module.ir;
        ir.current_source = ir[self.frame].inlined_at;
        self.frame = self.outer_frames.pop().unwrap_or(self.frame);
        self.close_scope();
    }
}
