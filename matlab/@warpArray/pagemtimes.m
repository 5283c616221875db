function c = pagemtimes(varargin)
    % PAGEMTIMES  Matrix product of each page, with implicit expansion of the pages.
    %   C = PAGEMTIMES(A, B), or PAGEMTIMES(A, OPA, B, OPB) with 'none', 'transpose' or 'ctranspose'.
    if nargin == 2
        c = invoke('pagemtimes', varargin{:});
    elseif nargin == 4
        c = invoke('pagemtimes', turned(varargin{1:2}), turned(varargin{3:4}));
    else
        error('warpmex:argument', 'pagemtimes: it takes two or four arguments.');
    end
end

function a = turned(a, how)
    if strcmp(how, 'ctranspose') && ~isreal(a)
        a = conj(a);
    end
    if any(strcmp(how, {'transpose', 'ctranspose'}))
        a = pagetranspose(warpArray(a));
    elseif ~strcmp(how, 'none')
        error('warpmex:argument', 'pagemtimes: the options are ''none'', ''transpose'' and ''ctranspose''.');
    end
end
