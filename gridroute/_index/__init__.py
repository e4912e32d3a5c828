"""All of ``prepare``: separator labels in packed integers.

``docs/architecture.md`` explains the method. An index is built in the order of these files:
``network``, ``dissection``, ``blocks``, ``labels``. ``index`` answers by number, and ``prepared``
is the public call and its rule.
"""
