from bots.kit.fields cimport list_field, number_field, optional_field, played_field, text_field
from bots.kit.views cimport read_view
