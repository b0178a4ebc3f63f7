"""The network as an ONNX model that goes from the data's own units to the data's own units."""

import json
from typing import Any

import numpy as np

from mlpviz.engine.base import Array, InputError
from mlpviz.engine.dataset import Dataset
from mlpviz.workbench.document import Document

_OPSET = 13
_FUNCTIONS = {
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "arctan": "Atan",
    "relu": "Relu",
    "linear": "Identity",
    "softmax": "Softmax",
}
# The operator of each derived input, and the input columns that it takes.
_DERIVED = {
    "x1^2": ("Mul", [0, 0]),
    "x2^2": ("Mul", [1, 1]),
    "x1*x2": ("Mul", [0, 1]),
    "sin(x1)": ("Sin", [0]),
    "sin(x2)": ("Sin", [1]),
}


class _Graph:
    def __init__(self) -> None:
        try:
            import onnx
        except ImportError:
            raise InputError(
                "ONNX export needs the onnx package. Install it with: pip install onnx"
            ) from None
        self.onnx = onnx
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, name: str, values: Any) -> str:
        self.constants.append(self.onnx.numpy_helper.from_array(values, name))
        return name

    def apply(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def cast(self, values: str, to: type) -> str:
        return self.apply("Cast", values, to=self.onnx.helper.np_dtype_to_tensor_dtype(np.dtype(to)))


def onnx_model(document: Document) -> bytes:
    """`input` and `output` are float32, one row a pattern. Text columns go in as one-hot."""
    network, data = document.state.network, document.state.data
    graph = _Graph()
    values = _encoded(graph, data)
    for number, (matrix, function) in enumerate(zip(network.matrices, network.activations, strict=True), 1):
        weights = graph.constant(f"weights_{number}", _float32(matrix[1:]))
        biases = graph.constant(f"biases_{number}", _float32(matrix[0]))
        values = graph.apply(_FUNCTIONS[function], graph.apply("Gemm", values, weights, biases))
    if data.scaling:
        scale = data.scaling.targets
        values = graph.cast(values, np.float64)
        values = graph.apply("Mul", values, graph.constant("output_deviation", scale.deviation))
        values = graph.cast(graph.apply("Add", values, graph.constant("output_mean", scale.mean)), np.float32)
    graph.apply("Identity", values, name="output")

    helper, given = graph.onnx.helper, data.input_count - len(data.derived)
    inputs, outputs = (
        [helper.make_tensor_value_info(name, graph.onnx.TensorProto.FLOAT, ["patterns", width])]
        for name, width in (("input", given), ("output", data.output_count))
    )
    model = helper.make_model_gen_version(
        helper.make_graph(graph.nodes, "mlpviz", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        producer_name="mlpviz",
    )
    names = {"inputs": data.input_names[:given], "outputs": data.output_names, "classes": data.class_names}
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    return bytes(model.SerializeToString())


def _encoded(graph: _Graph, data: Dataset) -> str:
    """In float64: a small spread around a large mean, such as a date, would not survive float32."""
    if not data.derived and not data.scaling:
        return "input"
    values = graph.cast("input", np.float64)
    if data.derived:
        indices = [graph.constant(f"column_{c + 1}", np.array([c], dtype=np.int64)) for c in range(2)]
        columns = [graph.apply("Gather", values, index, axis=1) for index in indices]
        recipes = [_DERIVED[key] for key in data.derived]
        extra = [graph.apply(operator, *(columns[c] for c in operands)) for operator, operands in recipes]
        values = graph.apply("Concat", values, *extra, axis=1)
    if data.scaling:
        values = graph.apply("Sub", values, graph.constant("input_mean", data.scaling.inputs.mean))
        values = graph.apply("Div", values, graph.constant("input_deviation", data.scaling.inputs.deviation))
    return graph.cast(values, np.float32)


def _float32(values: Array) -> Any:
    if np.abs(values).max() > np.finfo(np.float32).max.item():
        raise InputError("The weights are too large for ONNX's 32-bit numbers. Has training diverged?")
    return values.astype(np.float32)
