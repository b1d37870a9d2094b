"""The two updates, as a student would write them."""


def td_update(value, reward, next_value, discount, step_size):
    return value + step_size * (reward + discount * next_value - value)


def q_update(q, state, action, reward, next_state, discount, step_size):
    return td_update(q[state, action], reward, max(q[next_state]), discount, step_size)
