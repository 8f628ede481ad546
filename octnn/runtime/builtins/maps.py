"""`containers.Map`."""

import functools

import numpy as np

from octnn.files.values import encode_text
from octnn.runtime.arguments import call
from octnn.runtime.classes import CLASSES, class_name, convert
from octnn.runtime.control import truth
from octnn.runtime.errors import Error, Unsupported, warn
from octnn.runtime.objects import Object
from octnn.runtime.registry import builtin
from octnn.runtime.values import (
    Array,
    Value,
    cell_array,
    copy,
    is_cell,
    is_text,
    kind_of,
    matrix,
    shape_of,
    text,
    value,
    vector,
)

_KEY_TYPES = ("char", "double", "single", "int32", "uint32", "int64", "uint64")


def _error(what: str) -> Error:
    return Error(f"containers.Map: {what}")


def _converted(x: Value, name: str) -> Value:
    return value(convert(matrix(x), CLASSES[name]))


class Map(Object):
    class_name = "containers.Map"

    def __init__(self, key_type: str = "char", value_type: str = "any") -> None:
        if key_type not in _KEY_TYPES or value_type not in ("any", *CLASSES):
            raise _error("unsupported KeyType or ValueType")
        self.key_type, self.value_type = key_type, value_type
        self.entries: dict[Value, Value] = {}

    @property
    def shape(self) -> tuple[int, int]:
        return (len(self.entries), 1)

    def _fits(self, key: Value) -> bool:
        return is_text(key) if self.key_type == "char" else kind_of(key) in "biuf" and shape_of(key) == (1, 1)

    def _key(self, key: Value) -> Value:
        if not self._fits(key):
            raise _error("specified key type does not match the type of this container")
        if self.key_type == "char":
            return text(key)
        if key != key:
            raise Unsupported("NaN as the key of a map")
        return value(key) if self.key_type == "double" == class_name(key) else _converted(key, self.key_type)

    def _present(self, key: Value) -> Value:
        if (found := self._key(key)) not in self.entries:
            raise _error(f"specified key <{call('num2str', found)}> does not exist")
        return found

    def index(self, *subscripts: Value) -> Value:
        if len(subscripts) != 1:
            raise _error("it takes one key")
        return copy(self.entries[self._present(subscripts[0])])

    def put(self, new: Value, *path: Value) -> None:
        if len(path) > 1:
            raise _error("only one level of indexing is supported")
        if not isinstance(path[0], tuple) or len(path[0]) != 1:
            raise _error("properties are read-only")
        if self.value_type != "any":
            is_char = self.value_type == "char"
            if not (is_text(new) if is_char else kind_of(new) in "biufc" and shape_of(new) == (1, 1)):
                raise _error("specified value type does not match the type of this container")
            new = new if is_char else _converted(new, self.value_type)
        self.entries[self._key(path[0][0])] = copy(value(new))

    def field(self, name: str) -> Value:
        match name:
            case "Count":
                return np.uint64(len(self.entries))
            case "KeyType" | "ValueType":
                return self.key_type if name == "KeyType" else self.value_type
            case "length" | "numel":
                return value(len(self.entries))
            case "keys" | "values" | "size":
                return call(name, self)
            case "isKey" | "remove":
                return functools.partial(call, name, self)
        return super().field(name)

    def lines(self) -> list[str]:
        properties = {"Count": len(self.entries), "KeyType": self.key_type, "ValueType": self.value_type}
        return [
            "  containers.Map object with properties:",
            "",
            *(f"    {name:9} : {each}" for name, each in properties.items()),
            "",
        ]

    def sorted_keys(self) -> list[Value]:
        return sorted(self.entries, key=encode_text if self.key_type == "char" else None)

    def has(self, key: Value) -> bool:
        return self._fits(key) and self._key(key) in self.entries


def _items(x: Value) -> list[Value]:
    return [*vector(x)] if is_cell(x) else [x] if is_text(x) else [value(each) for each in vector(x)]


def _key_type(keys: list[Value]) -> str:
    classes = set(map(class_name, keys))
    if len(classes) > 1:
        warn("containers.Map: all keys will be converted to double")
    return classes.pop() if len(classes) == 1 and classes <= set(_KEY_TYPES) else "double"


def _value_type(items: list[Value]) -> str:
    classes = set(map(class_name, items))
    are_scalars = all(kind_of(each) in "biufc" and shape_of(each) == (1, 1) for each in items)
    return classes.pop() if len(classes) == 1 and (are_scalars or classes == {"char"}) else "any"


@builtin("containers.Map", returns="any", effects=True, attribute="Map", package="containers.Map")
def new_map(*arguments: Value) -> Map:
    words = [each.lower() if isinstance(each, str) else "" for each in arguments]
    if not arguments or sorted(words[::2]) == ["keytype", "valuetype"]:
        types = dict(zip(words[::2], arguments[1::2], strict=True))
        return Map(types.get("keytype", "char"), types.get("valuetype", "any"))
    if words[2::2] not in ([], ["uniformvalues"]) or len(arguments) % 2:
        raise _error("invalid arguments")
    keys, given = _items(arguments[0]), arguments[1]
    items = [given] if len(keys) == 1 and not is_cell(given) else _items(given)
    if len(keys) != len(items):
        raise _error("the number of keys and values must match")
    if not keys:
        raise Unsupported("a map made from no keys")
    is_uniform = len(arguments) == 2 or truth(arguments[3])
    result = Map(_key_type(keys), _value_type(items) if is_uniform else "any")
    for key, item in zip(keys, items, strict=True):
        result.put(item, (key,))
    return result


def _map(name: str, x: Value) -> Map:
    if not isinstance(x, Map):
        raise Error(f"'{name}' undefined", "Octave:undefined-function")
    return x


@builtin(returns="cell row", effects=True, package="containers.Map")
def keys(x: Value) -> Array:
    return cell_array(_map("keys", x).sorted_keys())


@builtin(returns="cell array", effects=True, attribute="map_values", package="containers.Map")
def values(x: Value, chosen: Value = None) -> Array:
    if chosen is None:
        return cell_array([x.index(key) for key in _map("values", x).sorted_keys()])
    if not is_cell(chosen):
        raise _error("input argument 'keys' must be a cell")
    return cell_array([_map("values", x).index(key) for key in vector(chosen)], shape_of(chosen))


@builtin(returns="bool array", effects=True, package="containers.Map")
def isKey(x: Value, key: Value) -> Value:
    found = [_map("isKey", x).has(each) for each in _items(key)]
    return found[0] if is_text(key) else np.array(found, bool).reshape(shape_of(key), order="F")


@builtin(returns="any", effects=True, package="containers.Map")
def remove(x: Value, key: Value) -> Value:
    for each in {_map("remove", x)._present(each) for each in _items(key)}:
        del x.entries[each]
    return x
