//! Adds a never-taken exit to each loop whose last exit was folded away.
//!
//! The validator refuses a loop with no exit. Code whose exit is never taken was valid before it
//! was optimised, so it gets a branch to a return that is never taken either.

use crate::ir::{
    BlockId, Cfg, ConstantKind, Dominators, FastMap, FunctionId, Loops, Module, Op, Position, Type,
};

/// The headers of the loops that no edge leaves.
pub(crate) fn endless_loops(cfg: &Cfg) -> Vec<BlockId> {
    if !cfg.has_cycle() {
        return Vec::new();
    }
    let loops = Loops::new(cfg, &Dominators::new(cfg));
    loops.iter().filter(|(_, each)| !each.has_exit).map(|(_, each)| each.header).collect()
}

pub(crate) fn open_endless_loops(module: &mut Module, function: FunctionId) {
    let headers = endless_loops(&Cfg::new(module, function));
    let Some((result, _)) = module.signature(module[function].ty).filter(|_| !headers.is_empty())
    else {
        return;
    };
    let (void, always) = (module.intern_type(Type::Void), module.intern_integer(1, 1));
    let returned = (result != void).then(|| module.intern_constant(result, ConstantKind::Null));
    let exit = module.add_block();
    module.append_block(function, exit);
    module.emit(Position::End(exit), Op::Return, void, returned);

    let mut tails = FastMap::default();
    for header in headers {
        let Some(terminator) = module.terminator(header) else { continue };
        let tail = module.split_block(terminator);
        module.emit_branch(Position::End(header), always, [tail, exit]);
        tails.insert(header, tail);
    }
    module.rename_incoming(function, &tails);
}
