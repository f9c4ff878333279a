//! Checks a function's body as a whole, puts its blocks in order, and promotes its variables.

use super::function::FunctionBuilder;
use super::owner::ensure;
use super::tables::{Kind, Linkage};
use crate::ir::{
    self, Attribute, AttributeKind, BlockId, Cfg, Dominators, FastMap, FunctionId, InstructionId,
};
use crate::{Error, Result, passes};

impl FunctionBuilder<'_> {
    /// Checks the body and gives it to the module. Blocks that nothing reaches are left out.
    ///
    /// # Errors
    ///
    /// The first error of any call so far. Otherwise a block without a terminator, a phi that
    /// does not match its block's predecessors, a value that is used where it may not have been
    /// computed, or a loop with two ways in.
    pub fn finish(mut self) -> Result<()> {
        if let Some(function) = self.function.filter(|_| self.can_run()) {
            match self.complete(function) {
                Err(error) if error.diagnostic().span.is_none() => self.fail(error),
                Err(located) => self.module.fail(located),
                Ok(()) => {}
            }
        }
        self.module.ir.current_source = None;
        self.module.status()
    }

    fn complete(&mut self, function: FunctionId) -> Result<()> {
        let symbol = &mut self.module.symbols.all[self.symbol];
        ensure(symbol.needs_body(), || "it has a body already".into())?;
        symbol.is_defined = true;
        symbol.may_use_waves = self.wave_operations > 0;
        self.set_attributes(function);

        self.blocks.iter().for_each(|&block| self.module.ir.append_block(function, block));
        let allocas = self.replay_accesses()?;
        let cfg = Cfg::new(&self.module.ir, function);
        self.check_terminators(&cfg)?;
        let dominators = Dominators::new(&cfg);
        for &block in cfg.reverse_postorder() {
            self.fill_phis(&cfg, block)
                .and_then(|()| self.check_uses(&dominators, block))
                .and_then(|()| self.check_loops(&cfg, &dominators, block))
                .map_err(|error| error.within(self.label(block)))?;
        }

        let ir = &mut self.module.ir;
        cfg.unreachable_blocks().iter().for_each(|&block| ir.remove_block(block));
        cfg.reverse_postorder().iter().for_each(|&block| ir.append_block(function, block));
        if !allocas.is_empty() {
            passes::promote_variables(ir, function, &allocas)?;
        }
        if self.debug.is_some() {
            self.replay_log(function)?;
        }
        if self.simplifies {
            let ir = &mut self.module.ir;
            passes::remove_dead_code(ir, function);
            passes::mark_unset_handles(ir, function);
        }
        Ok(())
    }

    fn set_attributes(&mut self, function: FunctionId) {
        self.attributes.sort_unstable();
        let (ir, mut attributes) = (&mut self.module.ir, Vec::new());
        if self.module.symbols.all[self.symbol].kind == Kind::Function(Linkage::NoInline) {
            attributes.push(Attribute::Flag(AttributeKind::NO_INLINE));
        }
        attributes.push(Attribute::Flag(AttributeKind::NO_UNWIND));
        for (key, value) in &self.attributes {
            attributes.push(Attribute::String { key: ir.add_text(key), value: ir.add_text(value) });
        }
        ir[function].attributes = Some(ir.add_function_attributes(&attributes));
    }

    /// A block may stay open only if nothing reaches it. Code there, other than the phis and
    /// variables that need no open block, is likely a jump that was forgotten.
    fn check_terminators(&self, cfg: &Cfg) -> Result<()> {
        let ir = &self.module.ir;
        let has_code = |block| {
            ir.instructions_of(block).any(|id| {
                !matches!(ir[id].op, ir::Op::Phi { .. } | ir::Op::Load(_) | ir::Op::Store(_))
            })
        };
        let mut open = self.blocks.iter().filter(|&&block| ir.terminator(block).is_none());
        match open.find(|&&block| cfg.is_reachable(block) || (!self.simplifies && has_code(block)))
        {
            Some(&block) => Err(Error::invalid("it has no terminator")
                .with_help("end it with `jump`, `branch`, `switch` or `ret`")
                .within(self.label(block))),
            None => Ok(()),
        }
    }

    /// Gives each phi of a block one operand for each edge that control can come in by.
    fn fill_phis(&mut self, cfg: &Cfg, block: BlockId) -> Result<()> {
        let phis: Vec<_> = self.module.ir.phis(block).collect();
        phis.into_iter().try_for_each(|phi| self.fill_phi(cfg, block, phi))
    }

    fn fill_phi(&mut self, cfg: &Cfg, block: BlockId, phi: InstructionId) -> Result<()> {
        let mut given = FastMap::default();
        for (from, value) in self.incoming.remove(&phi).unwrap_or_default() {
            ensure(*given.entry(from).or_insert(value) == value, || {
                format!("a phi has two values for {}", self.label(from))
            })?;
        }
        let mut incoming = Vec::new();
        for &from in cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)) {
            let value = given.get(&from).ok_or_else(|| {
                Error::invalid(format!("a phi has no value for {}", self.label(from)))
                    .with_help("call `add_incoming` for each predecessor")
            })?;
            incoming.push((from, *value));
        }
        incoming.iter().for_each(|(from, _)| _ = given.remove(from));
        if let Some(from) = given.into_keys().filter(|&from| cfg.is_reachable(from)).min() {
            let from = self.label(from);
            return Err(Error::invalid(format!(
                "a phi has a value for {from}, which does not lead here"
            )));
        }
        self.module.ir.set_incoming(phi, &incoming);
        Ok(())
    }

    /// Within a block, code is only appended, so a value always comes before its uses.
    fn check_uses(&self, dominators: &Dominators<'_>, block: BlockId) -> Result<()> {
        let ir = &self.module.ir;
        for user in ir.instructions_of(block) {
            let incoming_blocks = &ir[ir[user].op.incoming_blocks()];
            for (position, &operand) in ir.operands(user).iter().enumerate() {
                let ir::Value::Instruction(definition) = operand else { continue };
                let Some(defining_block) = ir.parent_block(definition) else { continue };
                let using_block = incoming_blocks.get(position).copied().unwrap_or(block);
                if defining_block != using_block
                    && !dominators.dominates(defining_block, using_block)
                {
                    let (defining, using) = (self.label(defining_block), self.label(using_block));
                    return Err(Error::invalid(format!(
                        "it uses a value of {defining}, which not every path to {using} goes through"
                    ))
                    .with_help("pass the value in a variable or a phi"));
                }
            }
        }
        Ok(())
    }

    fn check_loops(&self, cfg: &Cfg, dominators: &Dominators<'_>, block: BlockId) -> Result<()> {
        self.module.ir.successors(block).iter().try_for_each(|&target| {
            let goes_back = cfg.rank(target) <= cfg.rank(block);
            ensure(!goes_back || dominators.dominates(target, block), || {
                format!("its loop is entered both at {} and elsewhere", self.label(target))
            })
            .map_err(|error| error.with_help("DXIL's control flow must be reducible"))
        })
    }
}
