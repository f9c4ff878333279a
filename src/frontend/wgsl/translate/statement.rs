//! Statements and calls.
//!
//! Blocks and calls nest as deeply as the source does, so what is left to do is kept on a stack of
//! [`Step`]s and not in recursion.

use naga::{Barrier, Block, Function, Statement, SwitchCase, SwitchValue, TypeInner};

use super::{Frame, Node, Operand, Translator};
use crate::Result;
use crate::builder::high::Expr;
use crate::frontend::vulkan::{LoopBound, system, unsupported};
use crate::frontend::wgsl::locate;
use crate::info::ScalarType;

enum Step<'a> {
    /// The rest of a block, from its statement `next`.
    Statements {
        block: &'a Block,
        next: usize,
    },
    Else,
    EndIf,
    Continuing,
    EndLoop {
        break_if: Option<Node>,
    },
    /// The rest of a switch. The case before these may fall into them.
    Cases {
        cases: &'a [SwitchCase],
        is_fallen_into: bool,
    },
    EndCall {
        caller: Box<Frame<'a>>,
        result: Option<Node>,
    },
}

impl<'a> Step<'a> {
    fn block(block: &'a Block) -> Self {
        Self::Statements { block, next: 0 }
    }
}

impl<'a> Translator<'a> {
    /// Writes the entry's own function, and returns what it returns.
    pub(super) fn write_body(&mut self) -> Result<Expr> {
        let mut steps = vec![self.begin_function(None)?];
        while let Some(step) = steps.pop() {
            match step {
                Step::Statements { block, next } => {
                    if self.is_debugged {
                        self.describe_statement(block, next);
                    }
                    let Some((statement, &span)) = block.span_iter().nth(next) else { continue };
                    steps.push(Step::Statements { block, next: next + 1 });
                    self.f.set_location(locate(span));
                    self.statement(statement, block.get(next + 1), &mut steps)
                        .map_err(|error| error.at(locate(span)))?;
                }
                Step::Else => self.f.begin_else(),
                Step::EndIf => self.f.end_if(),
                Step::Continuing => self.f.begin_continuing(),
                Step::EndLoop { break_if } => {
                    if let Some(condition) = break_if {
                        self.f.break_if(self.value(condition)?);
                    }
                    self.f.end_loop();
                }
                Step::Cases { cases, is_fallen_into } => {
                    if is_fallen_into {
                        self.f.fall_through();
                    }
                    self.begin_case(cases, &mut steps);
                }
                Step::EndCall { caller, result } => {
                    let returned = self.f.end_inline();
                    self.frame = *caller;
                    result.into_iter().for_each(|node| self.define(node, Operand::Value(returned)));
                }
            }
        }
        Ok(self.f.end_inline())
    }

    /// Opens the function of the current frame, which is `handle` or else the entry's.
    fn begin_function(&mut self, handle: Option<naga::Handle<Function>>) -> Result<Step<'a>> {
        let (function, cx) = (self.frame.function, self.cx);
        let result = function.result.as_ref().map(|result| cx.types.data(result.ty));
        self.f.begin_inline(result.transpose()?);
        if self.is_debugged {
            self.describe_function(handle);
        }
        let facts = cx.summary.function_facts(handle);
        self.frame.has_calls = facts.has_calls;
        for (local, variable) in function.local_variables.iter() {
            let operand = match cx.module.types[variable.ty].inner {
                TypeInner::RayQuery { .. } => Ok(self.new_ray_query()),
                _ => {
                    let initial = variable.init.map(|node| self.value(node)).transpose()?;
                    self.variable(variable.ty, initial, facts.written_locals[local.index()])
                }
            };
            let span = function.local_variables.get_span(local);
            self.frame.locals.push(operand.map_err(|error| error.at(locate(span)))?);
        }
        Ok(Step::block(&function.body))
    }

    /// Writes a simple statement, or opens a compound one and leaves its parts on the stack.
    fn statement(
        &mut self,
        statement: &'a Statement,
        next: Option<&Statement>,
        steps: &mut Vec<Step<'a>>,
    ) -> Result<()> {
        match *statement {
            Statement::Emit(ref nodes) => {
                nodes.clone().try_for_each(|node| self.emit(node, next))?
            }
            Statement::Block(ref block) => steps.push(Step::block(block)),
            Statement::If { condition, ref accept, ref reject } => {
                self.f.begin_if(self.value(condition)?);
                steps.push(Step::EndIf);
                if !reject.is_empty() {
                    steps.extend([Step::block(reject), Step::Else]);
                }
                steps.push(Step::block(accept));
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.begin_loop();
                let end = Step::EndLoop { break_if };
                steps.extend([end, Step::block(continuing), Step::Continuing, Step::block(body)]);
            }
            Statement::Switch { selector, ref cases } => {
                self.f.begin_switch(self.converted(selector, ScalarType::U32)?);
                self.begin_case(cases, steps);
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.operand(argument));
                let (callee, info) = (&self.cx.module.functions[function], &self.cx.info[function]);
                let frame = Frame::new(callee, info, arguments.collect::<Result<_>>()?);
                let caller = Box::new(std::mem::replace(&mut self.frame, frame));
                steps.extend([
                    Step::EndCall { caller, result },
                    self.begin_function(Some(function))?,
                ]);
            }
            Statement::Continue => self.f.continue_(),
            Statement::Return { value } => {
                self.f.ret(Vec::from_iter(value.map(|value| self.value(value)).transpose()?));
            }
            _ => self.simple_statement(statement)?,
        }
        Ok(())
    }

    fn simple_statement(&self, statement: &Statement) -> Result<()> {
        let f = &self.f;
        match *statement {
            Statement::Break => f.break_(),

            Statement::Kill => f.discard(),
            Statement::ControlBarrier(memory) => self.barrier(memory, true),
            Statement::MemoryBarrier(memory) => self.barrier(memory, false),
            Statement::Store { pointer, value } => self.store(pointer, value)?,
            Statement::Atomic { pointer, fun, value, result } => {
                self.atomic(self.place(pointer)?, fun, value, result)?;
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, true);
                self.define(result, Operand::Value(f.load(self.place(pointer)?)));
                self.barrier(Barrier::WORK_GROUP, true);
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, self.texel_coordinates(coordinate, array_index)?, value)?;
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let coordinates = self.texel_coordinates(coordinate, array_index)?;
                self.atomic(f.texel(self.handle(image)?, coordinates), fun, value, None)?;
            }
            Statement::RayQuery { query, ref fun } => self.ray_query(query, fun)?,
            Statement::SubgroupBallot { result, predicate } => {
                let predicate = predicate.map_or(Ok(true.into()), |node| self.value(node))?;
                self.define(result, Operand::Value(f.wave_ballot(predicate)));
            }
            Statement::SubgroupGather { mode, argument, result } => {
                self.define(
                    result,
                    Operand::Value(self.gather_lanes(mode, self.value(argument)?)?),
                );
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let combined = self.combine_lanes(op, collective_op, self.value(argument)?)?;
                self.define(result, Operand::Value(combined));
            }
            Statement::SubgroupBallotFindBit { order, argument, result } => {
                let is_lowest = order == naga::BallotFindBitOrder::Lsb;
                let lane = system::find_lane(f, self.value(argument)?, is_lowest);
                self.define(result, Operand::Value(lane));
            }
            Statement::CooperativeStore { .. } => {
                return Err(unsupported("a cooperative matrix"));
            }
            Statement::DebugPrintf { .. } => return Err(unsupported("debugPrintf")),
            _ => return Err(unsupported("an operation of the ray tracing pipeline")),
        }
        Ok(())
    }

    /// Opens the first of `cases`, or closes the switch if there is none.
    fn begin_case(&mut self, cases: &'a [SwitchCase], steps: &mut Vec<Step<'a>>) {
        // naga spells `case 1, 2` as an empty case that falls through.
        let is_label = |case: &&SwitchCase| case.fall_through && case.body.is_empty();
        let count = (cases.iter().take_while(is_label).count() + 1).min(cases.len());
        let (labels, rest) = cases.split_at(count);
        let Some(last) = labels.last() else {
            return self.f.end_switch();
        };
        let values = Vec::from_iter(labels.iter().filter_map(|case| match case.value {
            SwitchValue::I32(value) => Some(i64::from(value.cast_unsigned())),
            SwitchValue::U32(value) => Some(value.into()),
            SwitchValue::Default => None,
        }));
        match values.len() < labels.len() {
            true => self.f.begin_default(&values),
            false => self.f.begin_case(&values),
        }
        let is_fallen_into = last.fall_through && !rest.is_empty();
        steps.extend([Step::Cases { cases: rest, is_fallen_into }, Step::block(&last.body)]);
    }

    fn begin_loop(&self) {
        let f = &self.f;
        if !self.cx.target.checks.bounds_loops {
            return f.begin_loop();
        }
        let bound = LoopBound::new(f);
        f.begin_loop();
        f.break_if(bound.is_reached(f));
    }
}
