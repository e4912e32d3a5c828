"""The three classic problems."""

from gridroute import minimum_moves, route_ants, solve_puzzle

board = [
    "...",
    ".X.",
    "...",
]
print("A rook needs", minimum_moves(board, (0, 0), (1, 2)), "moves.")
print("Single steps go", solve_puzzle(board, (0, 0), (2, 2)).directions)

schedule = route_ants("""
3
##start
nest 0 1
north 1 0
south 1 2
##end
food 2 1
nest-north
nest-south
north-food
south-food
""")
print("Three ants need", schedule.turns, "turns:")
for line in schedule.lines():
    print(" ", line)
