"""The grammar of formulas. Importing this loads lark and builds the parser, so it is done late."""

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from broquel.core.errors import BadInput
from broquel.core.formulas.syntax import Call, Name, Node, Number
from broquel.core.messages import msg

_GRAMMAR = r"""
?start: either
?either: both | either OR both -> infix
?both: negation | both AND negation -> infix
?negation: comparison | NOT negation -> prefix
?comparison: sum | sum COMPARE sum -> infix
?sum: product | sum (PLUS | MINUS) product -> infix
?product: signed | product TIMES signed -> infix
?signed: atom | MINUS signed -> prefix
?atom: NUMBER -> number
     | "(" either ")"
     | [WORD "."] WORD ["(" TEXT ")"] -> name
     | WORD "(" either ("," either)* ")" -> call

OR: "or"i
AND: "and"i
NOT: "not"i
COMPARE: "<=" | ">=" | "!=" | "==" | "<" | ">" | "="
PLUS: "+"
MINUS: "-"
TIMES: "*"
NUMBER: /[0-9]+/
WORD: /[^\W\d]\w*/
TEXT: /"[^"]*"/ | /'[^']*'/
%ignore /\s+/
"""
_SPELLINGS = str.maketrans("−–×“”‘’", "--*\"\"''")
"""Signs and quotes as a word processor writes them."""


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Node]):
    def number(self, digits: Token) -> Node:
        return Number(int(digits))

    def name(self, role: Token | None, key: Token, text: Token | None) -> Node:
        return Name(str(key), str(role or ""), None if text is None else text[1:-1])

    def call(self, function: Token, *operands: Node) -> Node:
        return Call(function.lower(), operands)

    def prefix(self, operator: Token, operand: Node) -> Node:
        return Call(operator.lower(), (operand,))

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        return Call("=" if operator == "==" else operator.lower(), (left, right))


_PARSER = Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_TreeBuilder())


def parse(text: str) -> Node:
    try:
        tree: object = _PARSER.parse(text.translate(_SPELLINGS))
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise BadInput(msg("it ends too soon")) from None
        raise BadInput(msg("“{rest}” is out of place", rest=text[error.pos_in_stream :])) from None
    assert isinstance(tree, Number | Name | Call)
    return tree
