from bots.kit.helpers cimport number_of, pegging_points, set_of
from referee.fast cimport bits
