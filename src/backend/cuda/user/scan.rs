//! Reads names out of CUDA source. It is no parser: types come from the compiler.

/// A `__global__` function as the source spells it.
#[derive(Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    /// The text between its parentheses.
    pub prototype: String,
}

/// Words of a type, which an unnamed parameter ends with.
const TYPE_WORDS: &str =
    "void bool char short int long float double signed unsigned const volatile __restrict__ size_t";
const ATTRIBUTES: [&str; 5] =
    ["__launch_bounds__", "__attribute__", "__cluster_dims__", "__maxnreg__", "__declspec"];

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '$'
}

pub fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|c| !is_word_character(c)).next().unwrap_or("")
}

/// After a number, an apostrophe parts its digits.
fn ends_with_number(code: &str) -> bool {
    let number = code.rsplit(|c| !is_word_character(c)).next();
    number.is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Of the string or character that starts the text. One that is not closed ends with its line.
fn quoted_length(text: &str) -> Option<usize> {
    let (quote, mut escaped) = (text.as_bytes()[0], false);
    let closes = |byte| {
        let closes = !escaped && (byte == quote || byte == b'\n');
        escaped = !escaped && byte == b'\\';
        closes
    };
    text.bytes().skip(1).position(closes).map(|end| end + 2)
}

/// The text with comments and the contents of quotes taken out.
pub fn code_of(mut rest: &str) -> String {
    let mut code = String::new();
    while let Some(at) = rest.find(['/', '"', '\'']) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = if rest.starts_with("//") {
            rest.find('\n')
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map(|end| end + 4)
        } else if rest.starts_with('/') || rest.starts_with('\'') && ends_with_number(&code) {
            Some(1)
        } else {
            quoted_length(rest)
        };
        code.push_str(if length == Some(1) { &rest[..1] } else { " " });
        rest = &rest[length.unwrap_or(rest.len())..];
    }
    code + rest
}

/// Splits "a(b(c))d" into "a", "b(c)" and "d".
fn around_parentheses(text: &str) -> Option<(&str, &str, &str)> {
    let (before, after) = text.split_once('(')?;
    let mut depth = 1;
    let end = after.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    })?;
    Some((before, &after[..end], &after[end + 1..]))
}

/// "scale" for "maths::scale<float>".
pub fn bare_name(name: &str) -> &str {
    last_word(name.split('<').next().unwrap_or(name))
}

fn declaration(mut text: &str) -> Option<Declaration> {
    loop {
        let (before, inside, after) = around_parentheses(text)?;
        let name = bare_name(before);
        if !ATTRIBUTES.contains(&name) {
            return Some(Declaration { name: name.into(), prototype: inside.into() });
        }
        text = after;
    }
}

/// Each kernel once, as its last declaration has it.
pub fn declarations(source: &str) -> Vec<Declaration> {
    let code = code_of(source);
    let named: std::collections::BTreeMap<_, _> = code
        .split("__global__")
        .skip(1)
        .filter_map(declaration)
        .map(|found| (found.name.clone(), found))
        .collect();
    named.into_values().collect()
}

pub fn parameter_names(prototype: &str) -> Vec<String> {
    let mut depth = 0;
    let between = |character| {
        depth += i32::from("(<[".contains(character)) - i32::from(")>]".contains(character));
        depth == 0 && character == ','
    };
    let name = |parameter: &str| {
        let declarator = parameter.split(['[', '=']).next().unwrap_or("").trim();
        let word = last_word(declarator);
        let is_type = word == declarator || TYPE_WORDS.split(' ').any(|known| known == word);
        if is_type { String::new() } else { word.into() }
    };
    prototype.split(between).map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_comments_attributes_and_templates() {
        let found = declarations(
            "// __global__ void old(int a)\n/* __global__ void older() */ const char* s = \"__global__ x(\";\n\
             char q = '\"', r = '\\''; auto t = \"\\\"\"; int n = 1'000; \
             template <class T> __global__ void __launch_bounds__(64, (1)) scale(\n\
             Pair<T, 2>* out /* é, */, const T in[], unsigned int, int n = f(1, 2)) { x = a / b; }",
        );
        assert_eq!(found.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(), ["scale"]);
        assert_eq!(parameter_names(&found[0].prototype), ["out", "in", "", "n"]);
    }
}
