//! Puts a call's arguments into a macro's body, and applies `#` and `##`.

use std::mem;

use super::lex::{Kind, kind_of};
use super::limits::TokenBudget;
use super::macros::{BodyItem, Definition, Role};
use super::token::{Located, Token};

#[derive(Default)]
pub(super) struct Argument {
    pub(super) written: Vec<Token>,
    /// With its macros expanded. It is filled in only where [`expanded_parameters`] asks for it.
    pub(super) expanded: Option<Vec<Token>>,
    /// It is the variadic one, and the call has not even a comma for it.
    pub(super) is_omitted: bool,
}

/// The parameters that the body uses other than as an operand of `#` or `##`.
pub(super) fn expanded_parameters(body: &[BodyItem]) -> impl Iterator<Item = usize> {
    body.iter().enumerate().filter_map(|(position, item)| match item.role {
        Role::Parameter(index) if !touches_paste(body, position) => Some(index),
        _ => None,
    })
}

fn touches_paste(body: &[BodyItem], position: usize) -> bool {
    body[position..].iter().take(2).any(|item| item.is_pasted)
}

/// What replaces a call, before it is scanned for more macros.
pub(super) struct Replacement {
    pub(super) tokens: Vec<Token>,
    /// It ends in an empty argument with a space before it, which goes to the next token.
    pub(super) ends_in_space: bool,
}

/// Spaces are kept as DXC keeps them, since they part the words of a root signature.
pub(super) fn substitute(
    definition: &Definition,
    arguments: &[Argument],
    budget: &mut TokenBudget,
) -> Located<Replacement> {
    let variadic = definition.parameters.filter(|list| list.is_variadic).map(|list| list.count - 1);
    let mut output: Vec<Token> = Vec::new();
    // Whether the left operand of a `##` has left a token, which an empty argument does not.
    let mut can_paste = false;
    let mut space_is_owed = false;
    for (position, item) in definition.body.iter().enumerate() {
        let is_operand = touches_paste(&definition.body, position);
        let string;
        let tokens: &[Token] = match item.role {
            Role::Plain => std::slice::from_ref(&item.token),
            Role::Stringified(index) => {
                string = [stringified(&item.token, &arguments[index].written)];
                &string
            }
            Role::Parameter(index) => match &arguments[index].expanded {
                Some(expanded) if !is_operand => expanded,
                _ => &arguments[index].written,
            },
        };
        let mut spend = |tokens, bytes| {
            budget.spend(tokens, bytes).map_err(|error| item.token.location.locate(error))
        };
        spend(tokens.len().max(1), tokens.iter().map(|token| token.text.len()).sum())?;

        let mut pastes = item.is_pasted && can_paste;
        // As in GNU C, `, ## __VA_ARGS__` joins nothing, and drops the comma before no arguments.
        if pastes
            && matches!(item.role, Role::Parameter(index) if Some(index) == variadic)
            && output.last().is_some_and(|left| left.is(","))
        {
            pastes = false;
            if arguments.last().is_some_and(|rest| rest.is_omitted) {
                output.pop();
            }
        }
        can_paste = pastes || !tokens.is_empty();
        space_is_owed |= item.token.follows_space && !item.is_pasted && position > 0;
        let Some((first, rest)) = tokens.split_first() else { continue };
        match output.last_mut().filter(|_| pastes) {
            Some(left) => {
                spend(0, left.text.len())?;
                *left = pasted(left, first)?;
            }
            None => {
                let keeps_space =
                    is_operand && matches!(item.role, Role::Parameter(_)) && first.follows_space;
                output.push(Token {
                    follows_space: mem::take(&mut space_is_owed) || keeps_space,
                    ..first.clone()
                });
            }
        }
        output.extend_from_slice(rest);
    }
    if let Some(first) = output.first_mut() {
        first.follows_space = false;
    }
    Ok(Replacement { tokens: output, ends_in_space: space_is_owed })
}

fn stringified(hash: &Token, argument: &[Token]) -> Token {
    let mut text = String::from('"');
    for (position, token) in argument.iter().enumerate() {
        if token.follows_space && position > 0 {
            text.push(' ');
        }
        match token.kind {
            Kind::String | Kind::Character => text += &escaped(&token.text),
            _ => text += &token.text,
        }
    }
    argument.first().unwrap_or(hash).replaced(Kind::String, &(text + "\""))
}

/// Text as it is written inside a string literal.
pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

fn pasted(left: &Token, right: &Token) -> Located<Token> {
    let text = format!("{}{}", left.text, right.text);
    match kind_of(&text) {
        Some(kind @ (Kind::Identifier | Kind::Number | Kind::Symbol)) => {
            Ok(left.replaced(kind, &text))
        }
        _ => Err(left.location.error(
            format!("`##` makes `{text}`, which is not one token"),
            "remove the `##`: strings that follow each other are joined without it",
        )),
    }
}
