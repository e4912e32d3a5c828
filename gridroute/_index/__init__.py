"""All of ``prepare``: separator labels in packed integers.

``docs/architecture.md`` explains the method. An index is built in the order of these files:
``network``, ``dissection``, ``blocks``, ``labels``. A ``draft`` takes those steps, for ``build``
and for ``repair``. ``index`` answers by number, ``storage`` writes and reads it, and ``prepared``
is the public call and its rule.
"""
