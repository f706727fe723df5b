from bots.kit.fields cimport optional_field

cpdef str _answer(bot, request)
