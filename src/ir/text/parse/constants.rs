//! Constants. Each takes the one form that LLVM gives it, since drivers know no other.

use super::Parser;
use super::instruction::Form;
use super::lexer::Kind;
use crate::ir::bitcode::stream::fold_sign;
use crate::ir::text::float::{self, Misfit};
use crate::ir::text::keywords;
use crate::ir::{ConstantKind, Type, TypeId, Value};
use crate::{Error, Result};

/// A field or an element. A table of numbers need not have a constant for each.
#[derive(Clone, Copy)]
enum Member {
    Number(u64),
    Value(Value),
}

impl Parser<'_> {
    /// A constant that its type precedes.
    pub(super) fn typed_constant(&mut self) -> Result<(TypeId, Value)> {
        let ty = self.value_type()?;
        Ok((ty, self.constant(ty)?))
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        let (token, shape) = (self.token, self.module[ty]);
        let kind = match (token.kind, self.word(), shape) {
            (Kind::Integer | Kind::Float, _, _) => return self.literal(ty),
            (Kind::Global, _, _) => {
                self.advance();
                let symbol = self.symbol(token)?;
                self.check_type(token.start, self.module.type_of(symbol).unwrap_or(ty), ty)?;
                return Ok(symbol);
            }
            (_, "undef", _) => self.after_word(ConstantKind::Undef),
            (_, "zeroinitializer", _) | (_, "null", Type::Pointer { .. }) => {
                self.after_word(ConstantKind::Null)
            }
            (_, word @ ("true" | "false"), Type::Integer(1)) => {
                self.after_word(ConstantKind::Integer((word == "true").into()))
            }
            (_, "c", Type::Array { element, .. }) if self.module[element] == Type::Integer(8) => {
                self.advance();
                let members =
                    self.string()?.iter().map(|&byte| Member::Number(byte.into())).collect();
                self.aggregate_of(token.start, ty, members)?
            }
            (Kind::Mark('['), _, Type::Array { .. })
            | (Kind::Mark('<'), _, Type::Vector { .. } | Type::Struct { packed: true, .. })
            | (Kind::Mark('{'), _, Type::Struct { packed: false, .. }) => {
                self.nested(|parser| parser.aggregate(ty))?
            }
            _ if self.is_at_expression() => {
                let (found, value) = self.nested(Self::expression)?;
                return self.check_type(token.start, found, ty).map(|()| value);
            }
            _ => return Err(self.expected_value(ty)),
        };
        Ok(self.module.intern_constant(ty, kind))
    }

    fn literal(&mut self, ty: TypeId) -> Result<Value> {
        let key = (ty, self.spelling());
        if let Some(&known) = self.literals.get(&key) {
            self.advance();
            return Ok(known);
        }
        let kind = self.scalar(ty)?;
        let value = self.module.intern_constant(ty, kind);
        self.literals.insert(key, value);
        Ok(value)
    }

    fn after_word(&mut self, kind: ConstantKind) -> ConstantKind {
        self.advance();
        kind
    }

    #[cold]
    fn expected_value(&self, ty: TypeId) -> Error {
        let what = if self.token.kind == Kind::Local { "constant" } else { "value" };
        self.expected(format_args!("a {what} of type {}", self.quoted_type(ty)))
    }

    fn scalar(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let (literal, shape) = (self.spelling(), self.module[ty]);
        let misfit = |parser: &Self, how: &str| {
            let message = format!("{literal} {how} {}", parser.quoted_type(ty));
            parser.error(parser.token.range(), message)
        };
        let kind = match (self.token.kind, shape) {
            (Kind::Integer, Type::Integer(width)) => {
                self.integer(literal, width).ok_or_else(|| misfit(self, "does not fit in"))?
            }
            (_, Type::Half | Type::Float | Type::Double) => match float::parse(literal, shape) {
                Ok(bits) => ConstantKind::Float(bits),
                Err(Misfit::NotAFloat) => return Err(self.expected_value(ty)),
                Err(Misfit::TooLarge) => return Err(misfit(self, "does not fit in")),
                Err(Misfit::Inexact) => {
                    let help = "hexadecimal gives the bits of a double, whatever the type";
                    return Err(misfit(self, "is not exactly a").with_help(help));
                }
            },
            _ => return Err(self.expected_value(ty)),
        };
        Ok(self.after_word(kind))
    }

    /// `None` unless the number fits the width, as a signed or as an unsigned one.
    fn integer(&mut self, literal: &str, width: u32) -> Option<ConstantKind> {
        let unused = 128_u32.checked_sub(width);
        let bits = match literal.starts_with('-') {
            true => {
                let (value, unused): (i128, _) = (literal.parse().ok()?, unused?);
                (value << unused >> unused == value)
                    .then_some((value << unused).cast_unsigned() >> unused)?
            }
            false => literal
                .parse()
                .ok()
                .filter(|value: &u128| value.leading_zeros() >= unused.unwrap_or(0))?,
        };
        Some(match u64::try_from(bits) {
            Ok(bits) => ConstantKind::Integer(bits),
            Err(_) => {
                let words = [bits & u128::from(u64::MAX), bits >> 64];
                let words = words.into_iter().flat_map(u64::try_from).map(fold_sign);
                ConstantKind::WideInteger(self.module.add_list(words))
            }
        })
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let (start, shape) = (self.advance().start, self.module[ty]);
        let is_packed = matches!(shape, Type::Struct { packed: true, .. });
        if is_packed {
            self.expect('{')?;
        }
        let close = match shape {
            Type::Array { .. } => ']',
            Type::Vector { .. } => '>',
            _ => '}',
        };
        let mut position = 0;
        let members = self.list(close, |parser| {
            let (start, found) = (parser.token.start, parser.value_type()?);
            let needed = parser.module.member_type(ty, position).unwrap_or(found);
            position += 1;
            if found != needed {
                return Err(parser.unsuitable(start, &parser.quoted_type(needed), found));
            }
            let is_number = matches!(parser.token.kind, Kind::Integer | Kind::Float);
            if is_number
                && close != '}'
                && parser.module[found].can_be_data()
                && let ConstantKind::Integer(bits) | ConstantKind::Float(bits) =
                    parser.scalar(found)?
            {
                return Ok(Member::Number(bits));
            }
            parser.constant(found).map(Member::Value)
        })?;
        if is_packed {
            self.expect('>')?;
        }
        self.aggregate_of(start, ty, members)
    }

    fn aggregate_of(
        &mut self,
        start: usize,
        ty: TypeId,
        members: Vec<Member>,
    ) -> Result<ConstantKind> {
        let module = &self.module;
        let (count, needed) = (members.len() as u64, module.member_count(ty).unwrap_or(0));
        if count != needed {
            let ty = self.quoted_type(ty);
            let message = format!("expected {needed} members for {ty}, found {count}");
            return Err(self.error(self.since(start), message));
        }
        let kind_of = |member: &Member| match *member {
            Member::Number(bits) => Some(ConstantKind::Integer(bits)),
            Member::Value(value) => module.constant(value),
        };
        let number = |member: &Member| match kind_of(member)? {
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => Some(bits),
            ConstantKind::Null => Some(0),
            _ => None,
        };
        if members.iter().all(|member| number(member) == Some(0)) {
            return Ok(ConstantKind::Null);
        }
        if members.iter().all(|member| kind_of(member) == Some(ConstantKind::Undef)) {
            return Ok(ConstantKind::Undef);
        }
        let element = module.member_type(ty, 0).unwrap_or(ty);
        let can_be_data =
            module[element].can_be_data() && !matches!(module[ty], Type::Struct { .. });
        if can_be_data && let Some(numbers) = members.iter().map(number).collect::<Option<Vec<_>>>()
        {
            return Ok(ConstantKind::Data(self.module.add_list(numbers)));
        }
        let scalar = match module[element] {
            Type::Integer(_) => ConstantKind::Integer,
            _ => ConstantKind::Float,
        };
        let values = members.into_iter().map(|member| match member {
            Member::Number(bits) => self.module.intern_constant(element, scalar(bits)),
            Member::Value(value) => value,
        });
        let values: Vec<_> = values.collect();
        Ok(ConstantKind::Aggregate(self.module.add_list(values)))
    }

    pub(super) fn is_at_expression(&self) -> bool {
        const OTHERS: [&str; 7] = [
            "getelementptr",
            "icmp",
            "fcmp",
            "select",
            "extractelement",
            "insertelement",
            "shufflevector",
        ];
        let word = self.word();
        OTHERS.contains(&word)
            || keywords::CASTS.value(word).is_some()
            || keywords::INTEGER_OPERATIONS.value(word).is_some()
            || keywords::FLOAT_OPERATIONS.value(word).is_some()
    }

    /// Such as `bitcast (i32* @a to float*)`.
    pub(super) fn expression(&mut self) -> Result<(TypeId, Value)> {
        let mut operands = Vec::new();
        let (op, ty) = self.computation(Form::Constant, &mut operands)?;
        self.expect(')')?;
        let operands = self.module.add_list(operands);
        Ok((ty, self.module.intern_constant(ty, ConstantKind::Expression { op, operands })))
    }
}
