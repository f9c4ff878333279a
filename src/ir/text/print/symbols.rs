//! The module from top to bottom: its types, global variables and functions.

use super::Printer;
use super::numbering::Label;
use crate::ir::text::keywords;
use crate::ir::{
    BlockId, FastMap, FastSet, FunctionId, GlobalId, GlobalSymbol, Linkage, Type, Value,
};

/// The column of the comment that lists a block's predecessors.
const COMMENT_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn write_module(&mut self) {
        let module = self.module;
        for (what, text) in [("datalayout", module.data_layout), ("triple", module.triple)] {
            if !text.is_empty() {
                self.out.extend(["target ", what, " = "]);
                self.write_string(&module[text]);
                self.write("\n");
            }
        }
        self.write_structs();
        self.write_comdats();
        for id in module.globals.ids() {
            self.write(if id.index() == 0 { "\n" } else { "" });
            self.write_global(id);
        }
        module.functions.ids().for_each(|id| self.write_function(id));
        self.write_attribute_groups();
        self.write_all_metadata();
    }

    pub(super) fn write_structs(&mut self) {
        for position in 0..self.numbering.structs.len() {
            let ty = self.numbering.structs[position];
            self.write(if position == 0 { "\n" } else { "" });
            self.write_type(ty);
            self.write(" = type ");
            self.write_type_body(ty);
            self.write("\n");
        }
    }

    fn write_comdats(&mut self) {
        let module = self.module;
        let of_functions = module.functions.iter().map(|(_, function)| function.symbol.comdat);
        let of_globals = module.globals.iter().map(|(_, global)| global.symbol.comdat);
        let mut seen = FastSet::default();
        for id in of_functions.chain(of_globals).flatten().filter(|&id| seen.insert(id)) {
            self.write("\n$");
            self.write_name(module[id].name);
            self.write(" = comdat");
            self.write_word(keywords::COMDAT_SELECTIONS.word(module[id].selection).or(Some("any")));
            self.write("\n");
        }
    }

    fn write_global(&mut self, id: GlobalId) {
        let global = self.module[id];
        self.write_value(Value::Global(id));
        self.write(" =");
        if global.initializer.is_none() && global.symbol.linkage == Linkage::External {
            self.write(" external");
        }
        self.write_linkage(&global.symbol);
        if global.thread_local_mode != 0 {
            self.write(" thread_local");
            if let Some(mode) = keywords::THREAD_LOCAL_MODES.word(global.thread_local_mode) {
                self.out.extend(["(", mode, ")"]);
            }
        }
        self.write_word(global.symbol.unnamed_address.then_some("unnamed_addr"));
        self.write_address_space(global.address_space);
        self.write_word(global.externally_initialized.then_some("externally_initialized"));
        self.write(if global.is_constant { " constant " } else { " global " });
        self.write_type(global.ty);
        if let Some(initializer) = global.initializer {
            self.write(" ");
            self.write_value(initializer);
        }
        self.write_placement(&global.symbol, ",");
        self.write("\n");
    }

    fn write_linkage(&mut self, symbol: &GlobalSymbol) {
        let is_external = symbol.linkage == Linkage::External;
        self.write_word(keywords::LINKAGES.word(symbol.linkage).filter(|_| !is_external));
        let visibility = keywords::VISIBILITIES.word(symbol.visibility);
        self.write_word(visibility.filter(|_| symbol.visibility != 0));
        self.write_word(keywords::DLL_STORAGE.word(symbol.dll_storage));
    }

    /// The section, comdat and alignment, each after `separator`.
    fn write_placement(&mut self, symbol: &GlobalSymbol, separator: &str) {
        let module = self.module;
        if !symbol.section.is_empty() {
            self.out.extend([separator, " section "]);
            self.write_string(&module[symbol.section]);
        }
        if let Some(comdat) = symbol.comdat {
            self.out.extend([separator, " comdat"]);
            if module[module[comdat].name] != module[symbol.name] {
                self.write("($");
                self.write_name(module[comdat].name);
                self.write(")");
            }
        }
        if symbol.alignment.0 != 0 {
            self.write(separator);
            self.write_alignment(" align ", symbol.alignment);
        }
    }

    fn write_function(&mut self, id: FunctionId) {
        let (module, function) = (self.module, &self.module[id]);
        let Type::Function { result, parameters, variadic } = module[function.ty] else { return };
        self.write("\n");
        self.write_attributes_comment(function.attributes);
        self.write(if function.is_definition { "define" } else { "declare" });
        self.write_linkage(&function.symbol);
        self.write_convention(function.calling_convention);
        self.write_slot_attributes(function.attributes, 0);
        self.write(" ");
        self.write_type(result);
        self.write(" ");
        self.write_value(Value::Function(id));
        self.write("(");
        self.write_list(module[parameters].iter().enumerate(), |printer, (position, &ty)| {
            printer.write_type(ty);
            printer.write_slot_attributes(function.attributes, position + 1);
            let argument = module[function.arguments].get(position);
            if let Some(Label::Name(name)) = argument.map(|&id| printer.numbering.arguments[id]) {
                printer.write(" %");
                printer.write_name(name);
            }
        });
        self.end_parameters(parameters.len(), variadic);
        self.write_word(function.symbol.unnamed_address.then_some("unnamed_addr"));
        self.write_group_number(function.attributes);
        self.write_placement(&function.symbol, "");
        self.write_attachments(function.attachments, " ");
        if function.is_definition {
            self.write(" {");
            self.write_body(id);
            self.write("}");
        }
        self.write("\n");
    }

    fn write_body(&mut self, function: FunctionId) {
        let module = self.module;
        let mut predecessors: FastMap<BlockId, Vec<BlockId>> = FastMap::default();
        for block in module.blocks_of(function) {
            for &successor in module.successors(block) {
                predecessors.entry(successor).or_default().push(block);
            }
        }
        for block in module.blocks_of(function) {
            let predecessors = predecessors.remove(&block).unwrap_or_default();
            self.write_block_heading(block, &predecessors);
            for instruction in module.instructions_of(block) {
                if !self.has_room() {
                    return;
                }
                self.write("  ");
                self.write_instruction(instruction);
                if self.has_remarks {
                    self.write_remarks(instruction);
                }
                self.write("\n");
            }
        }
    }

    /// A block without a name has only a comment, and takes the next number by its place.
    fn write_block_heading(&mut self, block: BlockId, predecessors: &[BlockId]) {
        let mut line_start = self.out.len();
        match self.numbering.blocks[block] {
            Label::Name(name) => {
                self.write("\n");
                line_start += 1;
                self.write_name(name);
                self.write(":");
            }
            Label::Number(number) if !predecessors.is_empty() => {
                self.write("\n; <label>:");
                line_start += 1;
                self.write_number(number);
            }
            _ => {}
        }
        let function = self.module.parent_function(block);
        if function.and_then(|function| self.module.entry_block(function)) != Some(block) {
            let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - line_start).max(1);
            self.out.extend(std::iter::repeat_n(' ', padding));
            self.write(if predecessors.is_empty() { "; No predecessors!" } else { "; preds = " });
            self.write_list(predecessors.iter().rev().copied(), Self::write_block_name);
        }
        self.write("\n");
    }
}
