"""A library that the evaluator cannot see."""


def same(value):
    return value


flag = number = text = items = same


def call(function, *args):
    return function(*args)
